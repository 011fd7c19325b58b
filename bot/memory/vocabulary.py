"""The little that search and the fact rules know about English and Chinese words."""

import re

from bot.memory.terms import is_pair, terms_of

FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|we)\b|我")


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
_SPORTS = """archery badminton baseball basketball bowling boxing climbing cricket cycling football golf
    gymnastics hockey judo karate rowing rugby running sailing skating skiing snowboarding soccer surfing
    swimming tennis volleyball wrestling 足球 篮球 排球 网球 羽毛球 乒乓 游泳 跑步 滑雪 爬山"""
_EXERCISE = "bike cardio dancing exercise gym hiking jogging lifting pilates walking workout yoga 健身 瑜伽"
_PASTIMES = """baking camping chess cooking crafts drawing fishing gaming gardening hobby knitting painting
    photography pottery puzzles reading sewing singing travelling volunteering writing
    画画 唱歌 跳舞 摄影 钓鱼 下棋 读书 游戏"""
_FOODS = """bacon bagel beans beef bread breakfast burger burrito cake cheese chicken chocolate cookies curry
    dessert dinner dumplings eggs fries fruit lunch noodles pancakes pasta pie pizza pork potato ramen recipe
    rice salad salmon sandwich seafood snack soup steak sushi tacos tofu vegetables
    饭 面条 饺子 火锅 汤 肉 菜 蛋糕 水果"""
_DRINKS = "beer cocktail coffee juice latte milk smoothie soda tea whisky wine 茶 咖啡 酒 果汁"
_INSTRUMENTS = """bass cello clarinet drums flute guitar harp oboe piano saxophone trumpet ukulele violin
    钢琴 吉他 提琴 古筝 笛"""
_MUSIC = "album band concert jazz pop rap rock singer song 歌 乐队 摇滚"
_AILMENTS = """ache allergy cough doctor fever flu headache hospital hurt injury medicine migraine pain sick
    surgery 病 疼 痛 感冒 发烧 医院"""
_STUDIES = "class college course degree exam school semester study university 大学 学校 专业 考试 课"
_JOURNEYS = "abroad flight holiday travel trip vacation visit 旅游 旅行 出差"
_KINDS = {
    "sport 运动": _whole(_SPORTS),
    "exercise workout fitness activity 运动 锻炼": _whole(f"{_SPORTS} {_EXERCISE}"),
    "hobby pastime activity 爱好": _whole(f"{_PASTIMES} {_EXERCISE}"),
    "food eat meal dish cook 吃": _whole(_FOODS),
    "drink beverage 喝": _whole(_DRINKS),
    "instrument 乐器": _whole(_INSTRUMENTS),
    "music 音乐": _whole(f"{_MUSIC} {_INSTRUMENTS}"),
    "book 书": _whole("author novel read 小说 读"),
    "film movie tv 电影": _whole("cinema episode series watch 剧"),
    "health illness 健康 身体": _whole(_AILMENTS),
    "education study school 学习": _whole(_STUDIES),
    "country city place travel visit 国家 旅游 旅行": _whole(_JOURNEYS),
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

_SAME_IN_STORIES = (
    "name call introduce introduction 名字 叫 名叫 称呼 自称",
    "promise swear swore sworn vow oath pledge 答应 发誓 承诺 保证",
    "give hand gift offer press 送 递 塞 交",
    "hide hid hidden bury stash conceal 藏 埋",
    "owe debt borrow lend lent 欠 债 借",
    "kill slay slew slain murder 杀",
    "steal stole stolen thief rob 偷 盗",
    "warn beware danger 警告 叮嘱 提醒",
    "fear afraid scared terrified dread 怕 恐惧",
    "wound scar injury hurt 伤 疤",
    "password passphrase watchword 暗号 口令 密码",
    "horse mare stallion pony steed 马 坐骑",
    "ship boat vessel 船 舟",
    "sword blade dagger weapon 剑 刀 兵器",
    "inn tavern 客栈 酒馆",
    "cure antidote remedy 解药 治",
    "home hometown born grew birthplace 故乡 家乡 老家 出生",
    "meet meeting rendezvous 碰头 会合 见面",
    "secret confess admit reveal 秘密 坦白 承认",
    "soldier regiment army enlist 兵 军",
    "sew stitch 缝",
)
STORY_SYNONYMS = {term: _whole(words) for words in _SAME_IN_STORIES for term in _whole(words)}
"""What players ask about, in the words that a narrator may have used."""
