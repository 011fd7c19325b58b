"""Plain first-person statements, as the short phrases that a model would suggest for memory."""

import re

MAX_FACTS = 3
MAX_CHARACTERS = 1000

# A few words, ending where the clause does or where a remark on time or cause begins.
_WORDS = r"[\w'-]{1,30}(?: [\w'-]{1,30}){0,4}?"
_END = (
    r"(?=\s*$|\s*[^\w\s'-]| (?:and|but|so|because|with|since|for|last|this|now|today|yesterday|recently|"
    r"when|where|who|which|btw|lol|though|too|(?:a|an|two|three|\d+) (?:day|week|month|year)s?)\b)"
)
_NAME = r"(?!(?:not|so|very|a|an|the|hard|\w+ing)\b)[\w'-]{1,30}(?: (?-i:[A-Z])[\w'-]{1,30})?"
_CAPITALISED = r"(?-i:[A-Z][a-z][\w'-]{0,28})"
_PLACE = rf"(?!(?:a|an|my|your|fear|hope|pain|constant|bed|work|tears|here|there)\b){_WORDS}{_END}"
_PETS = "dog|cat|puppy|kitten|rabbit|hamster|parrot|bird|horse|fish|turtle|snake|ferret|guinea pig"
_KIN = "wife|husband|partner|girlfriend|boyfriend|son|daughter|brother|sister|mum|mom|dad|best friend"
_JOBS = (
    "nurse|doctor|teacher|student|engineer|developer|programmer|designer|lawyer|chef|cook|writer|artist|"
    "driver|accountant|scientist|pilot|farmer|electrician|plumber|mechanic|dentist|vet|barista|baker|"
    "librarian|musician|pharmacist|firefighter|carpenter|architect|journalist|vegetarian|vegan"
)
_JOB = rf"an? (?:(?:software|web|school|\w+(?:al|ics?)) )?(?:{_JOBS})"
_CONDITIONS = (
    "vegetarian|vegan|pescatarian|co?eliac|diabetic|pregnant|sober|(?:lactose|gluten)[- ](?:intolerant|free)"
)
_VAGUE = "you|your|u|it|that|this|these|those|how|when|what|him|her|them|myself|to|the way"
_THING = rf"(?!(?:{_VAGUE})\b){_WORDS}{_END}"
_SUBJECT = rf"(?!(?:for|at|in|hard|every|a|all|right)\b){_THING}"
_FOOD = rf"(?!(?:much|enough|any\w*|and|or|well|properly|while|before|after)\b){_SUBJECT}"
_AILMENT = r"(?:an? )?(?:[\w-]+ ){1,3}(?:allergy|intolerance)|asthma|epilepsy|diabetes"
_DATE = r"(?:on|in) (?:the )?(?:\d|jan|feb|mar|apr|may|ju|aug|sep|oct|nov|dec)[\w ]{0,20}?"
_HAVE = "(?:i|we)(?: have| got| adopted|'ve got| just got)"

_HANZI = r"[^\W_]{1,12}?(?=[了啦呀啊哦]?$)"
_PETS_AND_KIN = "小?狗狗?|小?猫咪?|貓|兔子|仓鼠|鹦鹉|老婆|老公|女朋友|男朋友|儿子|女儿|哥哥|姐姐|弟弟|妹妹"
_CHINESE_JOBS = "护士|護士|医生|醫生|老师|老師|学生|學生|工程师|工程師|程序员|设计师|律师|厨师|司机|会计"

_STATEMENTS = {
    rf"my name(?: is|'s) ({_NAME})": "is called {0}",
    rf"i(?: live|'m living| am living) in ({_PLACE})": "lives in {0}",
    rf"(?:i|we)(?:'ve| have)?(?: just| recently)? moved to ({_PLACE})": "lives in {0}",
    rf"(?:i'?m|i am|i come) from ({_PLACE})": "is from {0}",
    rf"i work (as|at|for|in) ((?!(?:the moment|night|home|now|it|you)\b){_WORDS}){_END}": "works {0} {1}",
    r"i work (nights|night shifts|weekends|from home)\b": "works {0}",
    rf"(?:i'?m|i am) ({_JOB})(?:{_END}| at | in )": "is {0}",
    rf"i(?: study|'m studying| am studying) ({_SUBJECT})": "studies {0}",
    r"(?:i'?m|i am) (\d\d) years old\b": "is {0} years old",
    rf"(?:i'?m|i am) (?:(?:very|really|severely|deathly) )?allergic to ({_THING})": "is allergic to {0}",
    rf"i(?: have|'ve got) ({_AILMENT}){_END}": "has {0}",
    rf"(?:i'?m|i am) ({_CONDITIONS}){_END}": "is {0}",
    rf"i (?:can'?t|cannot) (eat|drink) ({_FOOD})": "can't {0} {1}",
    rf"i (?:don'?t|do not|never) (eat|drink) ({_FOOD})": "doesn't {0} {1}",
    rf"my birthday is ({_DATE}){_END}": "has a birthday {0}",
    rf"my ({_PETS}|{_KIN})(?: is called| is named|'?s name is|'s called) ({_NAME})": "has a {0} called {1}",
    rf"my ({_PETS}|{_KIN}),? ({_CAPITALISED})\b": "has a {0} called {1}",
    rf"{_HAVE} an? (?:\w+ )?({_PETS}|{_KIN}),? (?:called|named) ({_NAME})": "has a {0} called {1}",
    rf"i(?: have|'ve got) ((?:an?|one|two|three|four|\d) (?:{_PETS}|{_KIN}|kid|children)s?){_END}": "has {0}",
    rf"my (favou?rite \w+) is ({_THING})": "{0} is {1}",
    rf"i (?:really )?(?:love|enjoy) (?!.*\byou)({_THING})": "loves {0}",
    r"我(?:的名字)?(?:叫|名字是)((?![你他她了]|外卖|车)[^\W_]{1,4}|[a-z]{1,20})$": "名字是{0}",
    rf"我(?:现在|現在|目前|家)?住在({_HANZI})": "住在{0}",
    rf"我们?(?:上个月|最近|去年|今年|刚刚?|已经)?搬(?:家?到|去)了?({_HANZI})": "住在{0}",
    rf"我(?:来自|來自|老家在)({_HANZI})": "来自{0}",
    r"我(?:现在)?在([^\W_]{2,12}?)(?:工作|上班)$": "在{0}工作",
    rf"我是(?:一?[名个個位])?([^\W_]{{0,4}}?(?:{_CHINESE_JOBS}))$": "是{0}",
    r"我(?:今年)?(\d\d)[岁歲]": "{0}岁",
    r"我[对對]([^\W_你]{1,8})[过過]敏": "对{0}过敏",
    r"我(花生|坚果|海鲜|鸡蛋|牛奶|芒果|花粉|酒精|青霉素|猫毛|虾)[过過]敏$": "对{0}过敏",
    r"我(吃素|是素食者|不吃[^\W_了你]{1,6})$": "{0}",
    rf"我(?:家的?|的|养的)?({_PETS_AND_KIN})(?:名字?)?叫((?![我你他她了得个]){_HANZI})": "{0}叫{1}",
    rf"我家?(?:养了|有)([一两三][只条个](?:{_PETS_AND_KIN})(?:叫[^\W_]{{1,6}})?)$": "有{0}",
    rf"我最喜[欢歡]的([^\W_]{{1,4}})是((?!你){_HANZI})": "最喜欢的{0}是{1}",
}
_LEAD_IN = r"(?:(?:and|but|so|oh|well|btw|also|actually|yeah|hi|hey|by the way) |对了|其实){0,2}"
_PATTERNS = [(re.compile(_LEAD_IN + pattern, re.IGNORECASE), fact) for pattern, fact in _STATEMENTS.items()]

# Other people's words, and actions in a story.
_NOT_THEIR_OWN = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|\*[^*]*\*')
_SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]?")
_UNSURE = re.compile(
    r"\b(?:if|wish|imagine|pretend|suppose|said|says|dreamt|dreamed|kidding|jk)\b|[?？吗嗎]|"
    r"如果|假如|要是|假装|什么|什麼|哪|谁|[他她]说",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(
    r"[，；;]|,(?= (?:i|my|we|and|but|so)\b)| (?:and|but) (?=(?:i|my)\b)", re.IGNORECASE
)


def stated_facts(text: str) -> tuple[str, ...]:
    """Skips anything doubtful: a wrong fact lasts for weeks, and a missed one is soon said again."""
    own_words = _NOT_THEIR_OWN.sub(" ", text[:MAX_CHARACTERS].replace("’", "'"))
    facts = [
        fact.format(*match.groups())
        for sentence in _SENTENCE.findall(own_words)
        if not _UNSURE.search(sentence)
        for clause in _CLAUSE_BREAK.split(sentence)
        for pattern, fact in _PATTERNS
        if (match := pattern.match(" ".join(clause.split()).rstrip(".!。！~")))
    ]
    return tuple(dict.fromkeys(facts))[:MAX_FACTS]
