"""Classes of English words that the rules and the filter's features rely on, as lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEECH = _words("""
    say tell add state announce report claim confirm declare explain note argue insist admit suggest write
    reveal disclose indicate comment reply respond stress acknowledge concede assert contend tweet warn
""")

# Verbs that leave the meaning to their object: "is a member of", "paid tribute to", "filed a suit against".
COPULAS = _words("be become remain stay seem")
LIGHT = _words("""
    have make take give hold do get pay file sign reach conduct launch announce complete enter express issue
    strike conclude begin start continue resume finalize finalise mount lodge voice seek plan propose
    consider deliver impose throw heap keep maintain play renew
""")
# Nouns that only carry another noun: "a series of talks", "one of the founders".
QUANTITIES = _words("series number couple round lot kind sort pair set one some many all most both rest")

AMOUNTS = _words("amount billion bn cent dlr dlrs dollar euro million mln money pct percent pound %")

# What a word makes of the clause that completes it.
ANNOUNCING = _words("""
    agree agreement plan intend intent intention decide decision promise vow pledge announce prepare
    schedule set due go about poise ready deal contract commit slate accord pact approve approval vote
""")
DOUBTING = _words("""
    try attempt seek hope want wish aim consider mull weigh think believe suspect rumor rumour speculation
    speculate expect likely possible possibility interested interest talk negotiate discuss propose proposal
    offer bid threaten fear doubt wonder allege allegation urge ask explore eye unlikely effort
""")
DENYING = _words("""
    fail refuse decline deny reject avoid neglect unable cancel abandon scrap prevent bar cease hesitate
""")
REALISING = _words("""
    manage begin start continue help come return use force happen proceed able first last only get move
    choose opt become keep finish complete dare pleased happy
""")
# Verbs whose object does what follows: "urged Acme to sell". After others, "to sell" is the subject's aim.
DIRECTING = _words("""
    advise allow appoint ask assign authorise authorize beg believe cause challenge choose commission compel
    consider convince dare direct elect empower enable encourage engage enlist entitle expect find forbid
    force get help hire inspire instruct invite lead like lobby name need nominate oblige order pay permit
    persuade petition pick prefer press pressure prompt push recruit request require retain select send spur
    tap teach tell train trust urge want warn
""")
INFORMING = _words("accuse advise assure convince deprive inform notify remind strip tell warn")
PRESUPPOSING = _words("regret remember recall glad proud thrilled delighted sorry surprised")
ANNOUNCING_MODIFIERS = _words("planned agreed upcoming forthcoming pending impending incoming scheduled")
DOUBTING_MODIFIERS = _words("""
    possibly perhaps maybe probably reportedly allegedly potentially supposedly possible potential proposed
    attempted rumored rumoured alleged prospective likely failed aborted abortive
""")

# Nouns that name a person by a post or a tie to someone else.
ROLES = _words("""
    accountant activist actor actress actuary administrator admiral adviser advisor agent aide alderman ally
    alumnus ambassador analyst anchor appointee archbishop architect archivist assistant associate athlete
    attorney auditor aunt author backer banker bishop boss boyfriend broker brother bursar candidate captain
    cardinal cashier ceo cfo chair chairman chairperson chairwoman challenger chancellor chaplain chef chemist
    chief cio citizen clerk cmo coach cofounder colleague columnist commander commentator commissioner
    comptroller conductor confidant congressman congresswoman consul consultant contributor controller
    convener coo coordinator correspondent councillor councilman councilor councilwoman counsel counselor
    cousin creator critic cto curator daughter dealer dean defender delegate deputy designer dictator diplomat
    director donor driver economist editor emperor employee engineer envoy examiner executive expert father
    fellow fiance fiancee financier flanker forward founder friend geologist girlfriend goalkeeper gov gov.
    governor graduate granddaughter grandfather grandmother grandson head headmaster headteacher heir
    historian hooker host husband inspector inventor investigator investor journalist judge justice keeper
    king lawmaker lawyer leader lecturer legislator librarian liquidator lobbyist magistrate manager marshal
    mayor member mentor midfielder minister mother mp native negotiator nephew niece nominee officer official
    ombudsman opponent organiser organizer owner partner pastor patron physician physicist pilot pitcher
    planner player pollster predecessor premier presenter president prince princess principal producer
    professor proprietor prosecutor provost publisher quarterback queen rector registrar regulator rep rep.
    reporter representative researcher resident rival scholar scientist secretary sen sen. senator shareholder
    sheriff sibling singer sister skipper solicitor son speaker specialist spokesman spokesperson spokeswoman
    spouse staffer star steward strategist striker student successor superintendent supervisor supporter
    surgeon teacher teammate technician technologist trader trainer treasurer trustee uncle veteran vp warden
    whip widow widower wife winger writer
""")
OFFICES = _words("""
    archbishop bishop chancellor congressman congresswoman emperor gov gov. governor king mayor minister
    premier president prince princess queen rep rep. representative sen sen. senator sheriff
""")
# Nouns that tie one organisation or place to another.
AFFILIATES = _words("""
    affiliate ally arm branch brand capital client competitor customer distributor division franchisee
    investor member offshoot operator owner parent part partner predecessor province publisher rival
    shareholder spinoff sponsor subsidiary suburb successor supplier unit venture
""")
POSTS = ROLES | AFFILIATES
# Nouns that only say what kind of thing a name is.
KINDS = _words("""
    agency airline association automaker bank broadcaster builder business capital carmaker carrier chain
    concern charity city club company conglomerate consortium consultancy corporation county developer firm
    fund giant group institute insurer island lender magazine maker manufacturer network newspaper operator
    organisation organization party producer provider region retailer startup state team town university
    utility village
""")
# Nouns that leave a name as the participant: "told the Acme website", "the city of Oslo".
DESCRIPTORS = _words("""
    agency board brand business chain channel company division government group magazine network newspaper
    paper party subsidiary team think unit website
""")
PLACES = _words("capital city country county firm island province region republic state suburb town village")
# Nouns for something that one party does to, or has with, another.
EVENTS = _words("""
    accord acquisition agreement aid alliance annexation appeal appearance appointment approval arrest
    arrival assault attack backing ban battle bid blockade boycott buyout call campaign case challenge claim
    clash collaboration complaint condemnation conflict contract conversation cooperation criticism deal
    debate debt defeat departure dismissal dispute divorce donation endorsement entry exit expansion export
    feud fight firing friendship hiring holding import inquiry interest interview invasion investigation
    investment killing lawsuit letter link loan loss marriage meeting membership merger move murder
    negotiation nomination occupation offer opposition ownership pact pardon partnership payment praise
    probe purchase pursuit raid relationship rescue resignation return rivalry row sacking sale sanction
    settlement shareholding sponsorship stake statement strike suit summit support takeover talk tariff
    testimony tie tour transfer treaty trip venture victory visit war win withdrawal
""")
MUTUAL = _words("accord agreement alliance deal dispute merger pact partnership summit talk treaty war")
# Words that are part of a title, and not a remark on its holder.
RANKS = _words("""
    acting assistant chief deputy elect emeritus executive financial foreign former general interim managing
    operating presidential prime senior technical vice
""")
TIMES = _words("""
    afternoon day evening month morning night season time today tomorrow tonight week weekend year yesterday
""")
HONORIFICS = _words("mr mr. mrs mrs. ms ms. miss dr dr. sir dame lord lady prof prof. gen gen. rev rev.")
