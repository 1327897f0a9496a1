BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE chores (
	home BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (home, id)
);
CREATE TABLE erasures (
	digest BIGINT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "erasures" VALUES(121854575416787,65921108009657458);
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
	about TEXT NOT NULL, 
	changes TEXT NOT NULL, lapses BOOLEAN DEFAULT 0 NOT NULL, place BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (home, campaign, id)
);
INSERT INTO "journal" VALUES(1000,1,65538455430068172,1585956694716841986,2,'change','Maud is imported','','',0,1,0,'','[["character",65538455428676026,null,"c862abb019232f52"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455438403975,1585956694771367936,1,'final','Ref is now a referee','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455443427731,1585956694800728064,1,'change','Session 1 begins','','',0,1,0,'','[["session",1,null,"b00573490703254e"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455448130304,1585956694821699584,1,'final','A board of the party is posted','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455455289457,1585956694846865408,1,'change','','The NPC Old Wren is prepared','',0,1,0,'','[["npc",65538455455289456,null,"9f95b2726549bf0b"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455462433385,1585956694872031232,1,'change','','The location The Mill is prepared','',0,1,0,'','[["location",65538455462433384,null,"968956bfc64bc3f7"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455469486312,1585956694901391360,1,'change','','The party is at The Mill','',0,1,0,'','[["clock",1,null,"3243a0315fe255e7"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455476420782,1585956694930751488,1,'roll','The party explores until Day 1, morning, 06:10','Encounter checks: 2','',0,1,0,'','[["clock",1,"{\"id\":1,\"owner\":0,\"now\":0,\"last_set_out\":-1,\"travelled\":0,\"location\":\"The Mill\",\"checks\":[]}","d69a625bd382321e"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455483610432,1585956694964305920,NULL,'final','','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455490608984,1585956694989471744,2,'roll','Maud saves (the long jump): Failure, rolled 6 against luck 2, chance 1/3','','',0,1,0,'','[["save",65538455489430676,null,"63170ce9e77ae391"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455496927450,1585956695018831872,2,'change','Maud suffers injury','','',0,1,0,'','[["character",65538455428676026,"{\"id\":65538455428676026,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65538455428676027,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","1ee233bfc8aa3a19"],["save",65538455489430676,"{\"id\":65538455489430676,\"owner\":2,\"character\":65538455428676026,\"roll\":{\"faces\":[6],\"luck\":2},\"reason\":\"the long jump\",\"helped_by\":\"\",\"parent\":0,\"channel\":1585956694716841984,\"open\":true,\"lapsed\":false,\"harm\":null,\"bought\":false,\"outcome\":\"\"}","187103e81a60f889"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455506972717,1585956695048192000,1,'change','The referee calls for a save: the bridge','','',0,1,0,'','[["call",65538455505344936,null,"a3be8ca0d4cc6d41"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455515245732,1585956695085940736,1,'change','An encounter begins: Redcap 1 and Redcap 2','','',0,1,0,'','[["encounter",65538455515245731,null,"45de021b9f04cdf7"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455525510112,1585956695123689472,2,'roll','Ann rolls for a class
The dice show 1 and 2.','','',0,1,0,'','[["printed-book",2,null,"204922b7ffa7106a"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455532773171,1585956695153049601,2,'change','Ash sets out
Hit 3 · Dex 2 · Wit 1
Vigor 9 · XP 0','','',0,1,0,'','[["printed-book",2,"{\"id\":2,\"owner\":2,\"step\":65538455523953786,\"roll\":{\"faces\":[1,2],\"doubles\":0},\"name\":\"Ash\",\"recruit\":null,\"copy\":null,\"copied\":0}","1aa40eda744e8784"],["character",65538455531463671,null,"23926490c22bf3e1"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455538777225,1585956695182409728,2,'change','Ash is at E12','','',0,1,0,'','[["character",65538455531463671,"{\"id\":65538455531463671,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[],\"wcf1_spent\":false},\"chosen\":65538455531463672,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","fe99c55f6427bc3f"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455543536141,1585956695203381248,2,'change','Ash gains SFKC
New item: SFKC (once, +1 Vigor and −1 KARMA)
Vigor 9 · XP 0','','',0,1,0,'','[["character",65538455531463671,"{\"id\":65538455531463671,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65538455531463672,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","f0c2ea9e6b09178d"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455546903761,1585956695220158464,2,'change','Ash gains SHD
New item: SHD (takes 1 off a creature''s blow of 3 or more)
Vigor 9 · XP 0','','',0,1,0,'','[["character",65538455531463671,"{\"id\":65538455531463671,\"owner\":2,\"sheet\":{\"kind\":\"hero\",\"name\":\"Ash\",\"class\":\"Soldier\",\"alive\":true,\"hit\":3,\"dex\":2,\"wit\":1,\"vigor\":9,\"xp\":0,\"ward\":0,\"karma\":0,\"items\":[\"SFKC\"],\"tags\":[],\"upgrades\":[],\"bookmarks\":[\"E12\"],\"wcf1_spent\":false},\"chosen\":65538455531463672,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":10}","b4b5e187fdcea2e0"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455552339484,1585956695236935680,2,'roll','Ash: Wit @ 3: 1 action left
Rolled 1, 1, 6
No run: 1, 1, 6
Wit 1 · chance before the roll 13/24 (54%)','','',0,1,0,'','[["attempt",65538455551101599,null,"67b23f88f720816f"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538455556902071,1585956695257907200,2,'change','Ash is about to die
Losing 9 Vigor is death at Vigor 9, but SFKC gives +1 Vigor first.','','',0,1,0,'','[["blow",65538455556566815,null,"82e7cd75f012b5e5"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457577362448,1585956695274684417,1,'final','The Stair is added','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457583905162,1585956703361302528,2,'final','The Stair: class roll 1, 2','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457587377371,1585956703378079744,2,'final','The Stair: the Soldier sets out
XP 0 → 1','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457590337331,1585956703390662656,2,'final','The Stair: Climb on
New item: KEY','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457594581943,1585956703403245568,2,'final','The Stair: class roll 5, 1','','',0,0,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457597645962,1585956703420022784,2,'change','Ann notes: Zoë owes us a boat','','Ann notes: Zoë owes us a boat',0,1,0,'','[]',0,0);
INSERT INTO "journal" VALUES(1000,1,65538457600514360,1585956703432605696,2,'change','Maud gains 3 coins
Coins 5 → 8','','',0,1,0,'','[["character",65538455428676026,"{\"id\":65538455428676026,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":5,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[{\"id\":65538455489430676,\"kind\":\"injury\"}],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65538455428676027,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","39b52a22186517d0"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65564782719821522,1586062003888193536,2,'change','Maud gains Chalk
Chalk 0 → 1','','Maud gains Chalk',0,1,0,'','[["character",65538455428676026,"{\"id\":65538455428676026,\"owner\":2,\"sheet\":{\"kind\":\"adventurer\",\"name\":\"Maud\",\"pronouns\":\"\",\"look\":\"\",\"alive\":true,\"luck\":2,\"xp\":0,\"coins\":8,\"traits\":[{\"name\":\"Big\",\"lost\":false}],\"items\":[{\"name\":\"Shield\",\"quantity\":1,\"protects\":true,\"broken\":false},{\"name\":\"Rope\",\"quantity\":1,\"protects\":false,\"broken\":false}],\"harms\":[{\"id\":65538455489430676,\"kind\":\"injury\"}],\"weapons_due\":0,\"equipment_due\":0,\"recoveries_due\":0},\"chosen\":65538455428676027,\"retired\":false,\"sitting_out\":false,\"lent_to\":0,\"rested_at\":0}","e8a1211a9348b42f"]]',1,0);
INSERT INTO "journal" VALUES(1000,1,65564782731087729,1586062003951108096,2,'change','Maud gains Twine
Twine 0 → 1','','Maud gains Twine',0,1,0,'','[["character",65538455428676026,"[[[\"sheet\",\"items\",[3,4]],[]]]","0c473f2d7581d04b"]]',1,0);
INSERT INTO "journal" VALUES(1000,1,65566625853564937,65566625843285215,1,'change','The referee calls for a save: The ford','','The referee calls for a save: The ford',0,1,0,'','[["call",65566625853167859,null,"bc1e67c0ce3ef747"]]',0,0);
INSERT INTO "journal" VALUES(1000,1,65920552891906118,NULL,2,'change','Maud says: I have the key','','',0,1,0,'','[]',1,77);
CREATE TABLE records (
	home BIGINT NOT NULL, 
	campaign BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	id BIGINT NOT NULL, 
	owner BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (home, campaign, kind, id)
);
INSERT INTO "records" VALUES(1000,1,'character',65538455428676026,2,'{"id":65538455428676026,"owner":2,"sheet":{"kind":"adventurer","name":"Maud","pronouns":"","look":"","alive":true,"luck":2,"xp":0,"coins":8,"traits":[{"name":"Big","lost":false}],"items":[{"name":"Shield","quantity":1,"protects":true,"broken":false,"supply":null},{"name":"Rope","quantity":1,"protects":false,"broken":false,"supply":null},{"name":"Chalk","quantity":1,"protects":false,"broken":false,"supply":null},{"name":"Twine","quantity":1,"protects":false,"broken":false,"supply":null}],"harms":[{"id":65538455489430676,"kind":"injury"}],"weapons_due":0,"equipment_due":0,"recoveries_due":0},"chosen":65538455428676027,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":0,"left_at":-1,"days_unfed":0,"party_rest_until":-1}');
INSERT INTO "records" VALUES(1000,1,'player',2,2,'{"id":2,"owner":2,"name":"Ann","last":"adventurer","former":[],"thrown":[],"places":[77,1]}');
INSERT INTO "records" VALUES(1000,1,'player',1,1,'{"id":1,"owner":1,"name":"Someone","last":"adventurer"}');
INSERT INTO "records" VALUES(1000,0,'campaign',1,0,'{"id":1,"owner":0,"name":"Main","default":true,"channels":[],"referees":[1],"rules":{"only_useful_traits":false,"units":"miles","terrains":[{"name":"road","distance":24},{"name":"open","distance":18},{"name":"forest","distance":12},{"name":"hills","distance":12},{"name":"desert","distance":12},{"name":"mountains","distance":6},{"name":"swamp","distance":6}]}}');
INSERT INTO "records" VALUES(1000,1,'session',1,-1,'{"id":1,"owner":-1,"number":1,"open":true,"since":65538455442675080}');
INSERT INTO "records" VALUES(1000,1,'npc',65538455455289456,-1,'{"id":65538455455289456,"owner":-1,"entry":{"name":"Old Wren","traits":["Sly"],"description":"","wants":"","gear":[]}}');
INSERT INTO "records" VALUES(1000,1,'location',65538455462433384,-1,'{"id":65538455462433384,"owner":-1,"entry":{"name":"The Mill","table":[{"text":"a","sign":"","foes":""},{"text":"b","sign":"","foes":""},{"text":"c","sign":"","foes":""},{"text":"d","sign":"","foes":""},{"text":"e","sign":"","foes":""},{"text":"f","sign":"","foes":""}],"description":""}}');
INSERT INTO "records" VALUES(1000,1,'clock',1,0,'{"id":1,"owner":0,"now":10,"last_set_out":-1,"travelled":0,"location":"The Mill","checks":[{"check":{"at":10,"face":2,"entry":null},"location":"The Mill","told":false,"done":false}]}');
INSERT INTO "records" VALUES(1000,1,'topic',65538455483610431,-1,'{"id":65538455483610431,"owner":-1,"treatment":"line","text":"spiders"}');
INSERT INTO "records" VALUES(1000,1,'save',65538455489430676,2,'{"id":65538455489430676,"owner":2,"character":65538455428676026,"roll":{"faces":[6],"luck":2},"reason":"the long jump","helped_by":"","parent":0,"channel":1585956694716841984,"open":false,"lapsed":false,"harm":"injury","bought":false,"outcome":""}');
INSERT INTO "records" VALUES(1000,1,'call',65538455505344936,0,'{"id":65538455505344936,"owner":0,"channel":1585956694716841984,"stakes":"the bridge","harm":null,"called":{"65538455428676026":1},"closed":false}');
INSERT INTO "records" VALUES(1000,1,'encounter',65538455515245731,0,'{"id":65538455515245731,"owner":0,"channel":1585956694716841984,"foes":[{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":1,"harms":0,"fate":"standing"},{"name":"Redcap","traits":[{"name":"Sneaky","lost":false},{"name":"Fierce","lost":false}],"items":[{"name":"Dagger","quantity":1,"protects":true,"broken":false}],"twin":2,"harms":0,"fate":"standing"}],"present":[65538455428676026],"moves":0,"latest":[]}');
INSERT INTO "records" VALUES(1000,1,'posted',65538455516454106,0,'{"id":65538455516454106,"owner":0,"view":"encounter:65538455515245731","channel":1585956694716841984,"message":1585956695111106560,"digest":"a41e8987","has_controls":true}');
INSERT INTO "records" VALUES(1000,1,'printed-book',2,2,'{"id":2,"owner":2,"step":65538455523953786,"roll":null,"name":"","recruit":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":[],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"copy":null,"copied":0}');
INSERT INTO "records" VALUES(1000,1,'character',65538455531463671,2,'{"id":65538455531463671,"owner":2,"sheet":{"kind":"hero","name":"Ash","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":0,"ward":0,"karma":0,"items":["SFKC","SHD"],"tags":[],"upgrades":[],"bookmarks":["E12"],"wcf1_spent":false},"chosen":65538455531463672,"retired":false,"sitting_out":false,"lent_to":0,"rested_at":10}');
INSERT INTO "records" VALUES(1000,1,'attempt',65538455551101599,2,'{"id":65538455551101599,"owner":2,"step":0,"character":65538455531463671,"wpn":null,"test":{"type":"wit","wit":1,"rolled":[1,1,6],"pfs":false,"steps":[],"given_up":false},"earlier":[]}');
INSERT INTO "records" VALUES(1000,1,'blow',65538455556566815,2,'{"id":65538455556566815,"owner":2,"character":65538455531463671,"amount":9,"living":false}');
INSERT INTO "records" VALUES(1000,0,'shelved',65538457577362447,-1,'{"id":65538457577362447,"owner":-1,"title":"The Stair"}');
INSERT INTO "records" VALUES(1000,1,'story',65538457582953083,2,'{"id":65538457582953083,"owner":2,"title":"The Stair","step":65538457590179482,"roll":null,"recruit":null,"reading":{"hero":{"kind":"hero","name":"Soldier","class":"Soldier","alive":true,"hit":3,"dex":2,"wit":1,"vigor":9,"xp":1,"ward":0,"karma":0,"items":["KEY"],"tags":[],"upgrades":[],"bookmarks":[],"wcf1_spent":false},"passage":"Landing","choice":{"label":"Climb on","target":"Landing","line":6,"key":2399540972},"changes":[{"what":"KEY","before":0,"after":1,"kind":"item","shielded":false}],"trail":["Start"]},"endings":[]}');
INSERT INTO "records" VALUES(1000,1,'shared-story',65538457594025708,2,'{"id":65538457594025708,"owner":2,"title":"The Stair","step":65538457594511210,"roll":{"faces":[5,1],"doubles":0},"recruit":null,"reading":null,"endings":[],"channel":1585956694716841984,"votes":[],"tied":false}');
INSERT INTO "records" VALUES(1000,0,'edition',65538457577362447,-1,'{"id":65538457577362447,"owner":-1,"book":{"title":"The Stair","start":"Start","passages":{},"classes":[{"name":"Soldier","hit":3,"dex":2,"wit":1,"vigor":9,"tags":[],"items":[],"about":"Hits hard, thinks later."},{"name":"Thief","hit":1,"dex":5,"wit":2,"vigor":6,"tags":[],"items":["Lockpick"],"about":"Slips past most fights."},{"name":"Druid","hit":2,"dex":3,"wit":2,"vigor":7,"tags":["WCF1"],"items":[],"about":"Ready for anything."},{"name":"Wizard","hit":1,"dex":2,"wit":4,"vigor":6,"tags":["WCF1"],"items":[],"about":"Frail, and clever."},{"name":"Hunter","hit":2,"dex":4,"wit":1,"vigor":8,"tags":[],"items":["Snare wire"],"about":"Quick, and no talker."},{"name":"Pilgrim","hit":1,"dex":2,"wit":2,"vigor":10,"tags":[],"items":["Psalter"],"about":"Prays, and endures."}],"about":""},"leaves":[["Landing",65563503066163570]],"endings":65563503066163569,"checkpoint":""}');
INSERT INTO "records" VALUES(1000,0,'leaf',65563503066163569,-1,'{"id":65563503066163569,"owner":-1,"packed":"eJyrVvIvLVGyUirLTC7JL6pUqgUAM6sGAw=="}');
INSERT INTO "records" VALUES(1000,0,'leaf',65563503066163570,-1,'{"id":65563503066163570,"owner":-1,"packed":"eJyVkU9PwzAMxb8K8rma2q7/0iugCTEJJC6gaYe087qINEWdqaimfndcEsguIHZ8jv179svmBEa2CCWspdkp00AAhB/EhSfCt+OCNe73WNMRys0JBuwrfltJZfjlVZkdqzvClpUD3d++sNDKsIjCaRtAfehUjRagZYWau661aqurbqaQ7Bu0jrInLjSSXPevBjPWWUS8B45QFpmIwjQrkinwNmuUA557PLyT3y52o1G4zJM4E0XuuWLGOEc75HK5kaNWzYG+orGZlTComrp+9OjkbPz7rouDfX78AaaXBOn/0g5n7s54KUSahCKP/51R/kdEybT9BBerrl8="}');
INSERT INTO "records" VALUES(1000,1,'call',65566625853167859,0,'{"id":65566625853167859,"owner":0,"channel":1,"stakes":"The ford","harm":null,"called":{"65538455428676026":1},"closed":false,"guests":[],"unfed":{},"due":2880}');
INSERT INTO "records" VALUES(1000,1,'timer',65657223237505517,0,'{"id":65657223237505517,"owner":0,"what":"call","about":65566625853167859,"due":1798391607,"channel":1,"played_in":1,"mute":false,"blind":false,"failures":0}');
INSERT INTO "records" VALUES(1000,1,'posted',65566625853990375,0,'{"id":65566625853990375,"owner":0,"view":"call:65566625853167859","channel":1,"message":65566625858677726,"digest":"4aa0fc41","has_controls":true,"asleep":false}');
CREATE TABLE removals (
	home BIGINT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (home)
);
CREATE INDEX records_by_owner ON records (owner, home);
CREATE INDEX journal_highlights ON journal (home, campaign, id) WHERE highlight <> '';
CREATE UNIQUE INDEX journal_once ON journal (interaction);
CREATE INDEX journal_by_author ON journal (author, home, campaign, undoable, id);
CREATE INDEX records_timers ON records (id, home) WHERE kind || '' = 'timer';
CREATE INDEX journal_places ON journal (home, campaign, place, id) WHERE text <> '';
COMMIT;
