"""The folding table: width, digits, script, look-alikes and emoji, one character for one."""

import unicodedata
from functools import cache
from importlib.resources import files

# NFKC leaves the CJK Radicals Supplement alone, yet PDFs use it for ordinary characters.
RADICALS = (
    "⺁厂⺇几⺊卜⺌小⺍小⺎兀⺏尣⺐尢⺒巳⺓幺⺕彐⺘扌⺛旡⺜日⺝月⺞歹⺠民⺡氵⺤爫⺦丬⺧牛⺨犭⺩王"
    "⺪疋⺫目⺬示⺭礻⺮竹⺯糹⺰纟⺶羊⺷羊⺹耂⺻聿⺼肉⺽臼⺾艹⻁虎⻂衤⻃西⻄西⻅见⻆角⻇角⻈讠⻉贝"
    "⻊足⻋车⻌辶⻏邑⻐钅⻑长⻒长⻓长⻔门⻕阜⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻞食⻟食⻠饣⻡首⻢马"
    "⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫齐⻬齐⻭齿⻮齿⻯龙⻰龙⻱龟⻲龟⻳龟"
)
LOOK_ALIKES = "•·・·‧·∙·⋅·･·「“」”『‘』’─—―—–-⋯…〇○著着妳你牠它戶户"
EMOJI = "😂"  # stands for them all, so that no rare one is taken for a rare character of a name
EMOJI_BLOCKS = (range(0x2600, 0x27C0), range(0x1F1E6, 0x1F200), range(0x1F300, 0x1FB00), [0xFE0F])


def _opencc(table: str) -> list[tuple[str, list[str]]]:
    text = (files("opencc") / "dictionary" / f"{table}.txt").read_text("utf-8")
    return [(source, targets) for source, *targets in map(str.split, text.splitlines())]


def _is_everyday_simplified(character: str) -> bool:
    return bool(character.encode("gb2312", "ignore"))


@cache
def folding_table() -> dict[int, int]:
    """Code point to code point. The product applies it once, so chains are resolved here."""
    step: dict[str, str] = {}
    for character in map(chr, [*range(0x10000), *range(0x2F800, 0x2FA1E)]):
        if len(normal := unicodedata.normalize("NFKC", character)) == 1 and not normal.isspace():
            step[character] = normal
    variants = [(japanese[0], standard) for standard, japanese in _opencc("JPVariants")]
    for table in ("HKVariantsRev", "TWVariantsRev"):
        variants += [(regional, standard[0]) for regional, standard in _opencc(table)]
    step |= {old: new for old, new in variants if not _is_everyday_simplified(old)}
    step |= {traditional: simplified[0] for traditional, simplified in _opencc("TSCharacters")}
    pairs = RADICALS + LOOK_ALIKES
    step |= dict(zip(pairs[::2], pairs[1::2], strict=True))
    step |= dict.fromkeys("123456789", "0")
    step |= {chr(code): EMOJI for block in EMOJI_BLOCKS for code in block}

    def resolve(character: str) -> str:
        chain = [character]
        while (following := step.get(chain[-1], chain[-1])) not in chain:
            chain.append(following)
        return min(chain[chain.index(following) :])  # one member stands for a whole cycle

    return {ord(old): ord(new) for old in sorted(step) if (new := resolve(old)) != old}


def is_skipped(character: str) -> bool:
    return character.isspace() or unicodedata.category(character) == "Cf"


def fold(text: str) -> str:
    """The tokens that the model sees."""
    return "".join(c for c in text if not is_skipped(c)).translate(folding_table())
