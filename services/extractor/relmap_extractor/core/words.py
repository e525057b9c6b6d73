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
    consider deliver impose throw lend heap keep maintain play renew
""")
# Nouns that only carry another noun: "a series of talks", "one of the founders".
QUANTITIES = _words("series number couple round lot kind sort pair set one some many all most both rest")

# What a word makes of the clause that completes it.
ANNOUNCING = _words("""
    agree agreement plan intend intent intention decide decision promise vow pledge announce prepare schedule
    set due go about poise ready deal contract commit slate accord pact approve approval vote
""")
DOUBTING = _words("""
    try attempt seek hope want wish aim consider mull weigh think believe suspect rumor rumour speculation
    speculate expect likely possible possibility interested interest talk negotiate discuss propose proposal
    offer bid threaten fear doubt wonder allege allegation urge ask explore eye unlikely effort
""")
DENYING = _words("fail refuse decline deny reject avoid neglect unable cancel abandon scrap prevent bar")
REALISING = _words("""
    manage begin start continue help come return use force happen proceed able first last only get move
    choose opt become keep finish complete
""")
ANNOUNCING_MODIFIERS = _words("planned agreed upcoming forthcoming pending impending incoming scheduled")
DOUBTING_MODIFIERS = _words("""
    possibly perhaps maybe probably reportedly allegedly potentially supposedly possible potential proposed
    attempted rumored rumoured alleged prospective likely failed aborted abortive
""")
