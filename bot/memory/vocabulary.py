"""The little that search and the fact rules know about English and Chinese words."""

from bot.memory.terms import is_pair, terms_of


def _whole(words: str) -> frozenset[str]:
    """One term for each word: its stem, or in Chinese its last two characters."""
    return frozenset(term for word in words.split() for term in terms_of(word)[-1:])


SMALL_TALK = frozenset(
    terms_of(
        """actually afternoon ago alright already always amazing anyway awesome back bad best better big bit
        bye care come cool course day done even evening every everything feel fine get give glad go good
        goodbye goodnight great guess haha hahaha happen happy hear hello help hey hi hmm hope idea keep kind
        know last late lately let like little lol long look lot love make many may maybe mean mention morning
        need never new next nice night nothing now ok okay one please pretty quite recall recently remember
        remind right say see seem soon sorry sound still stuff sure take talk tell thank thing think time
        today tomorrow tonight try use wait want way week weekend welcome well wonder wow yeah yep yes
        yesterday yet
        今天 明天 昨天 最近 现在 早上 晚上 早安 晚安 再见 谢谢 哈哈 嘿 嗨 好 样 过 来 去 说 想 要 会 能
        可以 知道 记得 觉得 告诉 之前 以前 上次
        时候 事情 真 太 点 些 下 到 对 为 做 干 嘛 多 少 看 谁 里 儿 啥 如何"""
    )
)
"""These help to rank a memory, but are never a reason to bring one up."""


def is_small_talk(term: str) -> bool:
    return term in SMALL_TALK or (is_pair(term) and SMALL_TALK.issuperset(term))


OCCUPATIONS = _whole(
    """accountant actor analyst architect artist baker barber barista builder carpenter cashier chef cleaner
    consultant cook dentist designer developer doctor driver editor electrician engineer farmer firefighter
    florist journalist lawyer lecturer librarian manager mechanic midwife musician nurse officer paramedic
    pharmacist photographer pilot plumber professor programmer receptionist researcher scientist soldier
    student surgeon teacher technician therapist translator vet waiter waitress welder writer
    护士 医生 老师 教师 学生 工程师 程序员 设计师 律师 会计 司机 厨师 警察 记者 销售 经理 公务员 作家 翻译"""
)
RELATIVES = """mum mom mother dad father parent sister brother son daughter kid child children baby wife
    husband partner boyfriend girlfriend aunt uncle cousin niece nephew grandma grandmother
    grandpa grandfather 妈 爸 母亲 父亲 姐 妹 哥 弟 儿子 女儿 孩子 老婆 老公 妻子 丈夫 奶奶 爷爷 外婆 外公"""
PETS = """dog puppy cat kitten rabbit bunny hamster parrot budgie bird fish turtle tortoise snake lizard gecko
    horse ferret 猫 狗 兔 仓鼠 鹦鹉 乌龟"""

_SAME = (
    "name called 名字 叫",
    "cat kitten kitty 猫 貓",
    "dog puppy pup 狗",
    "mum mom mother 妈 母亲",
    "dad father 爸 父亲",
    "kid child",
    "teacher teach",
    "job work career occupation profession 工作 职业 上班",
    "live moved 住 搬",
    "birthday born 生日",
    "favourite favorite",
    "colour color",
    "film movie",
    "holiday vacation trip",
    "allergy allergic 过敏",
)
_KINDS = {
    "pet animal 宠物": _whole(PETS),
    "family 家人": _whole(RELATIVES),
    "job work career occupation profession 工作 职业": OCCUPATIONS,
    "city town home 城市": _whole("live moved 住 搬"),
    "age 年龄": _whole("old 岁"),
    "food eat dinner lunch 吃": _whole("allergic vegan vegetarian 过敏 素"),
}


def _related() -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = {}
    for words, others in [*((words, _whole(words)) for words in _SAME), *_KINDS.items()]:
        for term in _whole(words):
            related[term] = (related.get(term, frozenset()) | others) - {term}
    return related


RELATED = _related()
"""Query expansion: a question about "my pet" also matches "kitten"."""
SYNONYMS = {term: _whole(words) for words in _SAME for term in _whole(words)}
