BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE journal (
	home BIGINT NOT NULL, 
	campaign BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	interaction BIGINT, 
	author BIGINT, 
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	highlight TEXT NOT NULL, 
	private BOOLEAN NOT NULL, 
	undoable BOOLEAN NOT NULL, 
	undone BOOLEAN NOT NULL, 
	changes TEXT NOT NULL, 
	PRIMARY KEY (home, campaign, id)
);
INSERT INTO "journal" VALUES(1000,1,65538358429160112,1585956306714361857,2,'change','Maud is imported','','',0,1,0,'[["character",65538358428772252,null,"88cef0db9f8c58f3"]]');
INSERT INTO "journal" VALUES(1000,1,65538358438527196,1585956306773082112,1,'final','Ref is now a referee','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538358445137133,1585956306802442240,1,'change','Session 1 begins','','',0,1,0,'[["session",1,null,"0a204dcf2e3d19ae"]]');
INSERT INTO "journal" VALUES(1000,1,65538358449153015,1585956306827608064,1,'final','A board of the party is posted','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538358458098056,1585956306852773888,1,'change','','The NPC Old Wren is prepared','',0,1,0,'[["npc",65538358456241996,null,"9899387da6180bd7"]]');
INSERT INTO "journal" VALUES(1000,1,65538358463173427,1585956306877939712,1,'change','','The location The Mill is prepared','',0,1,0,'[["location",65538358462136098,null,"4ebeece59deccd0a"]]');
INSERT INTO "journal" VALUES(1000,1,65538358468013878,1585956306898911232,1,'change','','The party is at The Mill','',0,1,0,'[["clock",1,null,"3243a0315fe255e7"]]');
INSERT INTO "journal" VALUES(1000,1,65538358472955282,1585956306919882753,1,'roll','The party explores until Day 1, morning, 06:10','Encounter checks: 2','',0,1,0,'[["clock",1,"{\"id\":1,\"owner\":0,\"now\":0,\"last_set_out\":-1,\"travelled\":0,\"location\":\"The Mill\",\"checks\":[]}","d69a625bd382321e"]]');
INSERT INTO "journal" VALUES(1000,1,65538358479049259,1585956306945048576,NULL,'final','','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538358485358699,1585956306966020097,2,'roll','Maud saves (the long jump): Failure, rolled 6 against luck 2, chance 1/3','','',0,1,0,'[["save",65538358485358698,null,"c0f2a7a96966246a"]]');
INSERT INTO "journal" VALUES(1000,1,65538358489674591,1585956306986991617,2,'change','Maud suffers injury','','',0,1,0,'[["character",65538358428772252,"{\"id\":65538358428772252,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65538358428772253,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","17068221d7db554f"],["save",65538358485358698,"{\"id\":65538358485358698,\"owner\":2,\"character\":65538358428772252,\"roll\":{\"faces\":[6],\"luck\":2},\"reason\":\"the long jump\",\"helped_by\":\"\",\"parent\":0,\"channel\":1585956306710167552,\"open\":true,\"lapsed\":false,\"harm\":null,\"bought\":false,\"outcome\":\"\"}","0cce8237acb823b5"]]');
INSERT INTO "journal" VALUES(1000,1,65538358498227309,1585956307016351744,1,'change','The referee calls for a save: the bridge','','',0,1,0,'[["call",65538358497466553,null,"7b213581a7a2abe2"]]');
INSERT INTO "journal" VALUES(1000,1,65538358507906537,1585956307058294784,1,'change','An encounter begins: Redcap 1 and Redcap 2','','',0,1,0,'[["encounter",65538358507614054,null,"0b4f2d61d5c3cad2"]]');
INSERT INTO "journal" VALUES(1000,1,65538358519701062,1585956307100237824,2,'roll','Ann rolls for a class
The dice show 1 and 2.','','',0,1,0,'[["printed-book",2,null,"71e66d6ea7e1baf4"]]');
INSERT INTO "journal" VALUES(1000,1,65538358527023171,1585956307133792256,2,'change','Ash sets out
Hit 3 · Dex 2 · Wit 1
Vigor 9 · XP 0','','',0,1,0,'[["printed-book",2,"{\"id\":2,\"owner\":2,\"step\":65538358517283508,\"roll\":{\"faces\":[1,2],\"doubles\":0},\"name\":\"Ash\",\"recruit\":null,\"copy\":null,\"copied\":0}","5529a5a2c3bbab59"],["character",65538358526062146,null,"17870a01f6d5eaf7"]]');
INSERT INTO "journal" VALUES(1000,1,65538358534249435,1585956307163152384,2,'change','Ash is at E12','','',0,1,0,'[["character",65538358526062146,"{\"id\":65538358526062146,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[],\"wcf1_spent\":false},\"chosen\":65538358526062147,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","2711b8cecbd7886b"]]');
INSERT INTO "journal" VALUES(1000,1,65538358541565912,1585956307192512512,2,'change','Ash gains SFKC
New item: SFKC (once, +1 Vigor and −1 KARMA)
Vigor 9 · XP 0','','',0,1,0,'[["character",65538358526062146,"{\"id\":65538358526062146,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65538358526062147,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","30ce374aab473e79"]]');
INSERT INTO "journal" VALUES(1000,1,65538358547064081,1585956307217678336,2,'change','Ash gains SHD
New item: SHD (takes 1 off a creature''s blow of 3 or more)
Vigor 9 · XP 0','','',0,1,0,'[["character",65538358526062146,"{\"id\":65538358526062146,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[\"SFKC\"],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65538358526062147,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","f7a7dfe82192f22c"]]');
INSERT INTO "journal" VALUES(1000,1,65538358558295971,1585956307251232768,2,'roll','Ash: Wit @ 3: 1 action left
Rolled 1, 1, 6
No run: 1, 1, 6
Wit 1 · chance before the roll 13/24 (54%)','','',0,1,0,'[["attempt",65538358555712744,null,"32202a6a6862c461"]]');
INSERT INTO "journal" VALUES(1000,1,65538358565551935,1585956307288981504,2,'change','Ash is about to die
Losing 9 Vigor is death at Vigor 9, but SFKC gives +1 Vigor first.','','',0,1,0,'[["blow",65538358565551934,null,"39ce5c5d11fdf522"]]');
INSERT INTO "journal" VALUES(1000,1,65538360409474400,1585956307322535937,1,'final','The Stair is added','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360416752750,1585956314691928064,2,'final','The Stair: class roll 1, 2','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360420968245,1585956314712899584,2,'final','The Stair: the Soldier sets out
XP 0 → 1','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360425627642,1585956314733871104,2,'final','The Stair: Climb on
New item: KEY','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360430756868,1585956314750648320,2,'final','The Stair: class roll 5, 1','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360435462156,1585956314771619841,2,'change','Ann notes: Zoë owes us a boat','','Ann notes: Zoë owes us a boat',0,1,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65538360439969146,1585956314788397056,2,'change','Maud gains 3 coins
Coins 5 → 8','','',0,1,0,'[["character",65538358428772252,"{\"id\":65538358428772252,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[{\"id\":65538358485358698,\"kind\":\"injury\"}],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65538358428772253,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","779d23219bac58b0"]]');
CREATE TABLE records (
	home BIGINT NOT NULL, 
	campaign BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	id BIGINT NOT NULL, 
	owner BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (home, campaign, kind, id)
);
INSERT INTO "records" VALUES(1000,1,'character',65538358428772252,2,'{"id":65538358428772252,"owner":2,"sheet":{"kind":"adventurer","name":"Maud","pronouns":"","look":"","alive":true,"luck":2,"xp":0,"coins":8,"traits":[{"name":"Big","lost":false}],"items":[{"name":"Shield","quantity":1,"protects":true,"broken":false},{"name":"Rope","quantity":1,"protects":false,"broken":false}],"harms":[{"id":65538358485358698,"kind":"injury"}],"weapons_due":0,"equipment_due":0,"recoveries_due":0},"chosen":65538358428772253,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":0}');
INSERT INTO "records" VALUES(1000,1,'player',2,2,'{"id":2,"owner":2,"name":"Ann","last":"adventurer"}');
INSERT INTO "records" VALUES(1000,1,'player',1,1,'{"id":1,"owner":1,"name":"Ref","last":"adventurer"}');
INSERT INTO "records" VALUES(1000,0,'campaign',1,0,'{"id":1,"owner":0,"name":"Main","default":true,"channels":[],"referees":[1],"rules":{"only_useful_traits":false,"units":"miles","terrains":[{"name":"road","distance":24},{"name":"open","distance":18},{"name":"forest","distance":12},{"name":"hills","distance":12},{"name":"desert","distance":12},{"name":"mountains","distance":6},{"name":"swamp","distance":6}]}}');
INSERT INTO "records" VALUES(1000,1,'session',1,-1,'{"id":1,"owner":-1,"number":1,"open":true,"since":65538358444479588}');
INSERT INTO "records" VALUES(1000,1,'posted',65538358449297632,0,'{"id":65538358449297632,"owner":0,"view":"party:1","channel":1585956306710167552,"message":1585956306844385280,"digest":"d2161931","has_controls":false}');
INSERT INTO "records" VALUES(1000,1,'npc',65538358456241996,-1,'{"id":65538358456241996,"owner":-1,"entry":{"name":"Old Wren","traits":["Sly"],"description":"","wants":"","gear":[]}}');
INSERT INTO "records" VALUES(1000,1,'location',65538358462136098,-1,'{"id":65538358462136098,"owner":-1,"entry":{"name":"The Mill","table":[{"text":"a","sign":"","foes":""},{"text":"b","sign":"","foes":""},{"text":"c","sign":"","foes":""},{"text":"d","sign":"","foes":""},{"text":"e","sign":"","foes":""},{"text":"f","sign":"","foes":""}],"description":""}}');
INSERT INTO "records" VALUES(1000,1,'clock',1,0,'{"id":1,"owner":0,"now":10,"last_set_out":-1,"travelled":0,"location":"The Mill","checks":[{"check":{"at":10,"face":2,"entry":null},"location":"The Mill","told":false,"done":false}]}');
INSERT INTO "records" VALUES(1000,1,'topic',65538358479049258,-1,'{"id":65538358479049258,"owner":-1,"treatment":"line","text":"spiders"}');
INSERT INTO "records" VALUES(1000,1,'save',65538358485358698,2,'{"id":65538358485358698,"owner":2,"character":65538358428772252,"roll":{"faces":[6],"luck":2},"reason":"the long jump","helped_by":"","parent":0,"channel":1585956306710167552,"open":false,"lapsed":false,"harm":"injury","bought":false,"outcome":""}');
INSERT INTO "records" VALUES(1000,1,'call',65538358497466553,0,'{"id":65538358497466553,"owner":0,"channel":1585956306710167552,"stakes":"the bridge","harm":null,"called":{"65538358428772252":1},"closed":false}');
INSERT INTO "records" VALUES(1000,1,'posted',65538358498465879,0,'{"id":65538358498465879,"owner":0,"view":"call:65538358497466553","channel":1585956306710167552,"message":1585956307041517568,"digest":"a622ca5d","has_controls":true}');
INSERT INTO "records" VALUES(1000,1,'encounter',65538358507614054,0,'{"id":65538358507614054,"owner":0,"channel":1585956306710167552,"foes":[{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":1,"harms":0,"fate":"standing"},{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":2,"harms":0,"fate":"standing"}],"present":[65538358428772252],"moves":0,"latest":[]}');
INSERT INTO "records" VALUES(1000,1,'posted',65538358509247207,0,'{"id":65538358509247207,"owner":0,"view":"encounter:65538358507614054","channel":1585956306710167552,"message":1585956307083460608,"digest":"7b632e85","has_controls":true}');
INSERT INTO "records" VALUES(1000,1,'printed-book',2,2,'{"id":2,"owner":2,"step":65538358517283508,"roll":null,"name":"","recruit":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":[],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"copy":null,"copied":0}');
INSERT INTO "records" VALUES(1000,1,'character',65538358526062146,2,'{"id":65538358526062146,"owner":2,"sheet":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":["SFKC","SHD"],"tags":[],"upgrades":[],"bookmarks":["E12"],"wcf1_spent":false},"chosen":65538358526062147,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":10}');
INSERT INTO "records" VALUES(1000,1,'attempt',65538358555712744,2,'{"id":65538358555712744,"owner":2,"step":0,"character":65538358526062146,"wpn":null,"test":{"type":"wit","wit":1,"rolled":[1,1,6],"pfs":false,"steps":[],"given_up":false},"earlier":[]}');
INSERT INTO "records" VALUES(1000,1,'blow',65538358565551934,2,'{"id":65538358565551934,"owner":2,"character":65538358526062146,"amount":9,"living":false}');
INSERT INTO "records" VALUES(1000,0,'shelved',65538360408030929,-1,'{"id":65538360408030929,"owner":-1,"title":"The Stair"}');
INSERT INTO "records" VALUES(1000,0,'edition',65538360408030929,-1,'{"id":65538360408030929,"owner":-1,"book":{"title":"The Stair","start":"Start","passages":{"Start":{"name":"Start","text":"Steps.","effects":[{"verb":"Gain","kind":"XP","line":5}],"choices":[{"label":"Climb on","target":"Landing","line":6,"key":2399540972},{"label":"Leave","target":"Out","line":7,"key":1037426987}],"line":4},"Landing":{"name":"Landing","text":"Steps.","effects":[{"verb":"Gain","kind":"Item","name":"KEY","line":10}],"choices":[{"label":"Climb on","target":"Start","gates":[{"kind":"Item","name":"KEY"}],"line":11,"key":869105684},{"label":"Leave","target":"Out","line":12,"key":1037426987}],"line":9},"Out":{"name":"Out","text":"Daylight.","ending":"victory","line":14}},"classes":[{"name":"Soldier","hit":3,"dex":2,"wit":1,"vigor":9,"tags":[],"items":[],"about":"Hits hard, thinks later."},{"name":"Thief","hit":1,"dex":5,"wit":2,"vigor":6,"tags":[],"items":["Lockpick"],"about":"Slips past most fights."},{"name":"Druid","hit":2,"dex":3,"wit":2,"vigor":7,"tags":["WCF1"],"items":[],"about":"Ready for anything."},{"name":"Wizard","hit":1,"dex":2,"wit":4,"vigor":6,"tags":["WCF1"],"items":[],"about":"Frail, and clever."},{"name":"Hunter","hit":2,"dex":4,"wit":1,"vigor":8,"tags":[],"items":["Snare wire"],"about":"Quick, and no talker."},{"name":"Pilgrim","hit":1,"dex":2,"wit":2,"vigor":10,"tags":[],"items":["Psalter"],"about":"Prays, and endures."}],"about":""}}');
INSERT INTO "records" VALUES(1000,1,'story',65538360415707408,2,'{"id":65538360415707408,"owner":2,"title":"The Stair","step":65538360425486700,"roll":null,"recruit":null,"reading":{"hero":{"kind":"hero","name":"Soldier","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":1,"ward":0,"karma":0,"items":["KEY"],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"passage":"Landing","choice":{"label":"Climb on","target":"Landing","line":6,"key":2399540972},"changes":[{"what":"KEY","before":0,"after":1,"kind":"item","shielded":false}],"trail":["Start"]},"endings":[]}');
INSERT INTO "records" VALUES(1000,1,'shared-story',65538360430756866,2,'{"id":65538360430756866,"owner":2,"title":"The Stair","step":65538360430756867,"roll":{"faces":[5,1],"doubles":0},"recruit":null,"reading":null,"endings":[],"channel":1585956306710167552,"votes":[],"tied":false}');
CREATE TABLE removals (
	home BIGINT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (home)
);
CREATE INDEX records_by_owner ON records (owner, home);
CREATE INDEX journal_by_author ON journal (home, campaign, author, undoable, id);
CREATE UNIQUE INDEX journal_once ON journal (interaction);
CREATE INDEX journal_highlights ON journal (home, campaign, id) WHERE highlight <> '';
COMMIT;
