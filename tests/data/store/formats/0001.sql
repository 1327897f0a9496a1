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
INSERT INTO "journal" VALUES(1000,1,65537778877541513,1585953988455432193,2,'change','Maud is imported','','',0,1,0,'[["character",65537778874191142,null,"8ad2969f4ca125df"]]');
INSERT INTO "journal" VALUES(1000,1,65537778905390793,1585953988610621440,1,'final','Ref is now a referee','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537778925695503,1585953988707090432,1,'change','Session 1 begins','','',0,1,0,'[["session",1,null,"e8548c3d6cbffb24"]]');
INSERT INTO "journal" VALUES(1000,1,65537778939736881,1585953988786782208,1,'final','A board of the party is posted','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537778959484939,1585953988853891072,1,'change','','The NPC Old Wren is prepared','',0,1,0,'[["npc",65537778958810475,null,"3cfbb3e702954b8c"]]');
INSERT INTO "journal" VALUES(1000,1,65537778970990267,1585953988895834112,1,'change','','The location The Mill is prepared','',0,1,0,'[["location",65537778970990266,null,"fc5155128bf1560e"]]');
INSERT INTO "journal" VALUES(1000,1,65537778990425819,1585953988962942976,1,'change','','The party is at The Mill','',0,1,0,'[["clock",1,null,"3243a0315fe255e7"]]');
INSERT INTO "journal" VALUES(1000,1,65537779001987385,1585953989034246144,1,'roll','The party explores until Day 1, morning, 06:10','Encounter checks: 2','',0,1,0,'[["clock",1,"{\"id\":1,\"owner\":0,\"now\":0,\"last_set_out\":-1,\"travelled\":0,\"location\":\"The Mill\",\"checks\":[]}","d69a625bd382321e"]]');
INSERT INTO "journal" VALUES(1000,1,65537779020280688,1585953989105549312,NULL,'final','','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537779033487692,1585953989160075264,2,'roll','Maud saves (the long jump): Failure, rolled 6 against luck 2, chance 1/3','','',0,1,0,'[["save",65537779033487691,null,"87a2f93899766cf7"]]');
INSERT INTO "journal" VALUES(1000,1,65537779044140905,1585953989197824000,2,'change','Maud suffers injury','','',0,1,0,'[["character",65537778874191142,"{\"id\":65537778874191142,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65537778874191143,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","a5a9bfcaa1cabe69"],["save",65537779033487691,"{\"id\":65537779033487691,\"owner\":2,\"character\":65537778874191142,\"roll\":{\"faces\":[6],\"luck\":2},\"reason\":\"the long jump\",\"helped_by\":\"\",\"parent\":0,\"channel\":1585953988451237888,\"open\":true,\"harm\":null,\"bought\":false,\"outcome\":\"\"}","837271f5f7403071"]]');
INSERT INTO "journal" VALUES(1000,1,65537779062426342,1585953989248155648,1,'change','The referee calls for a save: the bridge','','',0,1,0,'[["call",65537779061828473,null,"87d1291d252cb38b"]]');
INSERT INTO "journal" VALUES(1000,1,65537779080006774,1585953989340430336,1,'change','An encounter begins: Redcap 1 and Redcap 2','','',0,1,0,'[["encounter",65537779078131138,null,"5aecd4ae2a2bcab6"]]');
INSERT INTO "journal" VALUES(1000,1,65537779104574931,1585953989445287936,2,'roll','Ann rolls for a class
The dice show 1 and 2.','','',0,1,0,'[["printed-book",2,null,"e54bc53ee098fea5"]]');
INSERT INTO "journal" VALUES(1000,1,65537779114548026,1585953989483036672,2,'change','Ash sets out
Hit 3 · Dex 2 · Wit 1
Vigor 9 · XP 0','','',0,1,0,'[["printed-book",2,"{\"id\":2,\"owner\":2,\"step\":65537779103685006,\"roll\":{\"faces\":[1,2],\"doubles\":0},\"name\":\"Ash\",\"recruit\":null,\"copy\":null,\"copied\":0}","5233f7b9af8c0b09"],["character",65537779113684467,null,"e4c1c12562b20cf9"]]');
INSERT INTO "journal" VALUES(1000,1,65537779135217465,1585953989554339840,2,'change','Ash is at E12','','',0,1,0,'[["character",65537779113684467,"{\"id\":65537779113684467,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[],\"wcf1_spent\":false},\"chosen\":65537779113684468,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","ceb2f1a80a46f0f8"]]');
INSERT INTO "journal" VALUES(1000,1,65537779149204059,1585953989617254400,2,'change','Ash gains SFKC
New item: SFKC (once, +1 Vigor and −1 KARMA)
Vigor 9 · XP 0','','',0,1,0,'[["character",65537779113684467,"{\"id\":65537779113684467,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65537779113684468,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","77e5fa4192fe4ac4"]]');
INSERT INTO "journal" VALUES(1000,1,65537779160121412,1585953989671780352,2,'change','Ash gains SHD
New item: SHD (takes 1 off a creature''s blow of 3 or more)
Vigor 9 · XP 0','','',0,1,0,'[["character",65537779113684467,"{\"id\":65537779113684467,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[\"SFKC\"],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65537779113684468,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","fc9dd94f9c58104e"]]');
INSERT INTO "journal" VALUES(1000,1,65537779179153654,1585953989734694912,2,'roll','Ash: Wit @ 3: 1 action left
Rolled 1, 1, 6
No run: 1, 1, 6
Wit 1 · chance before the roll 13/24 (54%)','','',0,1,0,'[["attempt",65537779176691232,null,"faf2fa8c8ebb436c"]]');
INSERT INTO "journal" VALUES(1000,1,65537779190819609,1585953989785026560,2,'change','Ash is about to die
Losing 9 Vigor is death at Vigor 9, but SFKC gives +1 Vigor first.','','',0,1,0,'[["blow",65537779190549513,null,"efbd2e7f6f6a8ea4"]]');
INSERT INTO "journal" VALUES(1000,1,65537782517196854,1585953989826969601,1,'final','The Stair is added','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782537202140,1585954003148079104,2,'final','The Stair: class roll 1, 2','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782546619932,1585954003210993664,2,'final','The Stair: the Soldier sets out
XP 0 → 1','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782556996483,1585954003257131008,2,'final','The Stair: Climb on
New item: KEY','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782566122633,1585954003290685440,2,'final','The Stair: class roll 5, 1','','',0,0,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782577147086,1585954003341017088,2,'change','Ann notes: Zoë owes us a boat','','Ann notes: Zoë owes us a boat',0,1,0,'[]');
INSERT INTO "journal" VALUES(1000,1,65537782587861115,1585954003382960128,2,'change','Maud gains 3 coins
Coins 5 → 8','','',0,1,0,'[["character",65537778874191142,"{\"id\":65537778874191142,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[{\"id\":65537779033487691,\"kind\":\"injury\"}],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65537778874191143,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","d212acfbac2d5de2"]]');
CREATE TABLE records (
	home BIGINT NOT NULL, 
	campaign BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	id BIGINT NOT NULL, 
	owner BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (home, campaign, kind, id)
);
INSERT INTO "records" VALUES(1000,1,'character',65537778874191142,2,'{"id":65537778874191142,"owner":2,"sheet":{"kind":"adventurer","name":"Maud","pronouns":"","look":"","alive":true,"luck":2,"xp":0,"coins":8,"traits":[{"name":"Big","lost":false}],"items":[{"name":"Shield","quantity":1,"protects":true,"broken":false},{"name":"Rope","quantity":1,"protects":false,"broken":false}],"harms":[{"id":65537779033487691,"kind":"injury"}],"weapons_due":0,"equipment_due":0,"recoveries_due":0},"chosen":65537778874191143,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":0}');
INSERT INTO "records" VALUES(1000,1,'player',2,2,'{"id":2,"owner":2,"name":"Ann","last":"adventurer"}');
INSERT INTO "records" VALUES(1000,1,'player',1,1,'{"id":1,"owner":1,"name":"Ref","last":"adventurer"}');
INSERT INTO "records" VALUES(1000,0,'campaign',1,0,'{"id":1,"owner":0,"name":"Main","default":true,"channels":[],"referees":[1],"rules":{"only_useful_traits":false,"units":"miles","terrains":[{"name":"road","distance":24},{"name":"open","distance":18},{"name":"forest","distance":12},{"name":"hills","distance":12},{"name":"desert","distance":12},{"name":"mountains","distance":6},{"name":"swamp","distance":6}]}}');
INSERT INTO "records" VALUES(1000,1,'session',1,-1,'{"id":1,"owner":-1,"number":1,"open":true,"since":65537778921399673}');
INSERT INTO "records" VALUES(1000,1,'posted',65537778939973668,0,'{"id":65537778939973668,"owner":0,"view":"party:1","channel":1585953988451237888,"message":1585953988828725248,"digest":"d2161931"}');
INSERT INTO "records" VALUES(1000,1,'npc',65537778958810475,-1,'{"id":65537778958810475,"owner":-1,"entry":{"name":"Old Wren","traits":["Sly"],"description":"","wants":"","gear":[]}}');
INSERT INTO "records" VALUES(1000,1,'location',65537778970990266,-1,'{"id":65537778970990266,"owner":-1,"entry":{"name":"The Mill","table":[{"text":"a","sign":"","foes":""},{"text":"b","sign":"","foes":""},{"text":"c","sign":"","foes":""},{"text":"d","sign":"","foes":""},{"text":"e","sign":"","foes":""},{"text":"f","sign":"","foes":""}],"description":""}}');
INSERT INTO "records" VALUES(1000,1,'clock',1,0,'{"id":1,"owner":0,"now":10,"last_set_out":-1,"travelled":0,"location":"The Mill","checks":[{"check":{"at":10,"face":2,"entry":null},"location":"The Mill","told":false,"done":false}]}');
INSERT INTO "records" VALUES(1000,1,'topic',65537779020280687,-1,'{"id":65537779020280687,"owner":-1,"treatment":"line","text":"spiders"}');
INSERT INTO "records" VALUES(1000,1,'save',65537779033487691,2,'{"id":65537779033487691,"owner":2,"character":65537778874191142,"roll":{"faces":[6],"luck":2},"reason":"the long jump","helped_by":"","parent":0,"channel":1585953988451237888,"open":false,"harm":"injury","bought":false,"outcome":""}');
INSERT INTO "records" VALUES(1000,1,'call',65537779061828473,0,'{"id":65537779061828473,"owner":0,"channel":1585953988451237888,"stakes":"the bridge","harm":null,"called":[65537778874191142],"closed":false}');
INSERT INTO "records" VALUES(1000,1,'posted',65537779062845557,0,'{"id":65537779062845557,"owner":0,"view":"call:65537779061828473","channel":1585953988451237888,"message":1585953989315264512,"digest":"94f6890e"}');
INSERT INTO "records" VALUES(1000,1,'encounter',65537779078131138,0,'{"id":65537779078131138,"owner":0,"channel":1585953988451237888,"foes":[{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":1,"harms":0,"fate":"standing"},{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":2,"harms":0,"fate":"standing"}],"present":[65537778874191142],"moves":0,"latest":[]}');
INSERT INTO "records" VALUES(1000,1,'posted',65537779080087101,0,'{"id":65537779080087101,"owner":0,"view":"encounter:65537779078131138","channel":1585953988451237888,"message":1585953989399150592,"digest":"3c520a32"}');
INSERT INTO "records" VALUES(1000,1,'printed-book',2,2,'{"id":2,"owner":2,"step":65537779103685006,"roll":null,"name":"","recruit":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":[],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"copy":null,"copied":0}');
INSERT INTO "records" VALUES(1000,1,'character',65537779113684467,2,'{"id":65537779113684467,"owner":2,"sheet":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":["SFKC","SHD"],"tags":[],"upgrades":[],"bookmarks":["E12"],"wcf1_spent":false},"chosen":65537779113684468,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":10}');
INSERT INTO "records" VALUES(1000,1,'attempt',65537779176691232,2,'{"id":65537779176691232,"owner":2,"step":0,"character":65537779113684467,"wpn":null,"test":{"type":"wit","wit":1,"rolled":[1,1,6],"pfs":false,"steps":[],"given_up":false},"earlier":[]}');
INSERT INTO "records" VALUES(1000,1,'blow',65537779190549513,2,'{"id":65537779190549513,"owner":2,"character":65537779113684467,"amount":9,"living":false}');
INSERT INTO "records" VALUES(1000,0,'shelved',65537782515851323,-1,'{"id":65537782515851323,"owner":-1,"title":"The Stair"}');
INSERT INTO "records" VALUES(1000,0,'edition',65537782515851323,-1,'{"id":65537782515851323,"owner":-1,"book":{"title":"The Stair","start":"Start","passages":{"Start":{"name":"Start","text":"Steps.","effects":[{"verb":"Gain","kind":"XP","line":5}],"choices":[{"label":"Climb on","target":"Landing","line":6,"key":2399540972},{"label":"Leave","target":"Out","line":7,"key":1037426987}],"line":4},"Landing":{"name":"Landing","text":"Steps.","effects":[{"verb":"Gain","kind":"Item","name":"KEY","line":10}],"choices":[{"label":"Climb on","target":"Start","gates":[{"kind":"Item","name":"KEY"}],"line":11,"key":869105684},{"label":"Leave","target":"Out","line":12,"key":1037426987}],"line":9},"Out":{"name":"Out","text":"Daylight.","ending":"victory","line":14}},"classes":[{"name":"Soldier","hit":3,"dex":2,"wit":1,"vigor":9,"tags":[],"items":[],"about":"Hits hard, thinks later."},{"name":"Thief","hit":1,"dex":5,"wit":2,"vigor":6,"tags":[],"items":["Lockpick"],"about":"Slips past most fights."},{"name":"Druid","hit":2,"dex":3,"wit":2,"vigor":7,"tags":["WCF1"],"items":[],"about":"Ready for anything."},{"name":"Wizard","hit":1,"dex":2,"wit":4,"vigor":6,"tags":["WCF1"],"items":[],"about":"Frail, and clever."},{"name":"Hunter","hit":2,"dex":4,"wit":1,"vigor":8,"tags":[],"items":["Snare wire"],"about":"Quick, and no talker."},{"name":"Pilgrim","hit":1,"dex":2,"wit":2,"vigor":10,"tags":[],"items":["Psalter"],"about":"Prays, and endures."}],"about":""}}');
INSERT INTO "records" VALUES(1000,1,'story',65537782537202138,2,'{"id":65537782537202138,"owner":2,"title":"The Stair","step":65537782556996482,"roll":null,"recruit":null,"reading":{"hero":{"kind":"hero","name":"Soldier","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":1,"ward":0,"karma":0,"items":["KEY"],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"passage":"Landing","choice":{"label":"Climb on","target":"Landing","line":6,"key":2399540972},"changes":[{"what":"KEY","before":0,"after":1,"kind":"item","shielded":false}],"trail":["Start"]},"endings":[]}');
INSERT INTO "records" VALUES(1000,1,'shared-story',65537782566122631,2,'{"id":65537782566122631,"owner":2,"title":"The Stair","step":65537782566122632,"roll":{"faces":[5,1],"doubles":0},"recruit":null,"reading":null,"endings":[],"channel":1585953988451237888,"votes":[],"tied":false}');
CREATE TABLE removals (
	home BIGINT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (home)
);
CREATE INDEX records_by_owner ON records (owner, home);
CREATE INDEX journal_by_author ON journal (home, campaign, author, undoable, id);
CREATE INDEX journal_highlights ON journal (home, campaign, id) WHERE highlight <> '';
CREATE UNIQUE INDEX journal_once ON journal (interaction);
COMMIT;
