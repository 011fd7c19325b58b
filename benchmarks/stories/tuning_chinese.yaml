# Model-written. The story search was tuned on these details.
prose: chinese_prose
cast: [老道士, 琴师, 郎中, 镖头]
details:
  - by: narrator
    planted: 琴师按住琴弦，欠了欠身：“在下姓慕容，单名一个秋字。”
    asked: "*我给自己倒了杯茶。*那个琴师叫什么来着？"
    answer: 慕容
    distractors: [琴师叫了一壶茶，却一口也没喝。, 茶楼里换了个琴师，弹得很糟。, 有人叫琴师再来一曲。]
  - by: narrator
    planted: 临别时，老道士从袖中摸出一枚龟甲符，放进你的手心。
    asked: 我掏出老道士给我的那样东西，紧紧握住。
    answer: 龟甲符
    distractors: [老道士给人算命，十回有九回不准。, 老道士掏出几样东西，又一一收了回去。, 一个小道士紧紧握着扫帚打瞌睡。]
  - by: narrator
    planted: 郎中摇头说，这种蛇毒只有雪顶红莲能解。
    asked: "*我扶住中毒的同伴。*“快想想，郎中说要用什么药？”"
    answer: 雪顶红莲
    distractors: [郎中的药铺今天没有开门。, 据说井水有毒，郎中却不信。, 郎中说药要趁热喝。]
  - by: narrator
    planted: 镖头压低声音：“进山寨要对切口，人家说天王，你就答白鹭过江。”
    asked: 山寨门口的喽啰拦住了我们。我该怎么回话？
    answer: 白鹭过江
    distractors: [远处的山寨亮着几点火光。, 两个喽啰在门口赌钱。, 兵丁拦住了一辆去山寨的牛车。]
  - by: narrator
    planted: 你看得分明，那个蒙面刺客的右手只有四根手指。
    asked: "*我挨个打量堂上的宾客。*那晚的刺客有什么特征？"
    answer: 四根手指
    distractors: [城里到处贴着捉拿刺客的告示。, 宾客们都在议论那晚的刺客。, 捕头说刺客早就出城了。]
  - by: player
    planted: “我师父是孤鸿子，三年前下山之后就再没有消息。”
    asked: "*我望着火堆发呆。*“你还记得我师父是谁吗？”"
    answer: 孤鸿子
    distractors: [铁匠师父正在骂徒弟。, “我也有过一个师父。”货郎望着火堆说。, 小和尚到处找他的师父。]
  - by: player
    planted: "*我把剑谱用油布包好，塞进了土地像的底座。*"
    asked: 是时候取回剑谱了。我带路去当初藏它的地方。
    answer: 土地像
    distractors: [地摊上摆着十几本剑谱，全是假的。, 江湖上人人都在找那本剑谱。, 捕头猜不出剑谱藏在什么地方。]
  - by: player
    planted: 我拍拍小毛驴的脑袋，决定以后就管它叫芝麻糊。
    asked: "*我走到后院，喊我那头驴的名字。*"
    answer: 芝麻糊
    distractors: [后院有头驴叫个不停。, 货郎的驴不肯过桥。, 有人在后院喊一个名字，没人答应。]
  - by: player
    planted: “老周，你放心，中秋之前我一定把你女儿的嫁衣赎回来。”
    asked: “老周来了。我当初答应过他什么事？”
    answer: 嫁衣
    distractors: [老周答应修屋顶，年年都没修。, 老周说他当初就不该来。, 老周的女儿在河边洗衣服。]
  - by: player
    planted: “我从小就怕蜈蚣，看见就腿软。”我小声承认。
    asked: "*洞里传来窸窸窣窣的声音。*“你知道我最怕什么吧？”"
    answer: 蜈蚣
    distractors: [厨娘最怕客人赊账。, 洞里黑漆漆的，什么声音也没有。, “怕什么？”镖头大笑。]
