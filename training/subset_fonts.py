"""Rebuild the mood card's fonts: `python -m training.subset_fonts SOURCES`, with fontTools installed.

SOURCES is a folder with the originals: Debian's fonts-inter, fonts-noto-core, fonts-noto-cjk and the Unihan
files of unicode-data, and Noto Emoji from Google Fonts.
A missing letter is left blank, not boxed, which is how `lettering.py` tells.
"""

import bz2
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fontTools.merge import Merger
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

from bot.commands.mood_card.lettering import FONTS

SIMPLIFIED_CHINESE_FACE = 2
SCRIPTS = ("Arabic", "Armenian", "Bengali", "Devanagari", "Georgian", "Hebrew", "Tamil", "Telugu", "Thai")
WESTERN = [*range(0x20, 0x530), *range(0x1E00, 0x2070), *range(0x20A0, 0x20C0), 0x2212]
SYMBOLS = [*range(0x2190, 0x2200), *range(0x25A0, 0x27C0)]
COMMON_HANGUL = [code for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc_kr")) == 2]
# China's standard list, which covers names, and the core sets of the mainland, Taiwan, Hong Kong and Japan.
COMMON_HAN = re.compile(r"^U\+(\w+)\t(?:kTGH|kGB0|kIICore|kJinmeiyoKanji|kBigFive\t(?:[AB]|C[0-6]))", re.M)


def east_asian(sources: Path) -> list[int]:
    unihan = "".join(bz2.decompress(path.read_bytes()).decode() for path in sources.glob("Unihan_*.bz2"))
    han = [int(code, 16) for code in COMMON_HAN.findall(unihan)]
    return [*range(0x3000, 0x3130), *han, *COMMON_HANGUL, *SYMBOLS]


def cut(source: Path, target: Path, codes: Iterable[int], features: list[str], face: int = -1) -> Path:
    font = TTFont(source, fontNumber=face, recalcTimestamp=False)
    options = Options(hinting=False, notdef_outline=False, layout_features=features, name_IDs=["*"])
    options.drop_tables += ["vhea", "vmtx", "VORG", "BASE"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.save(target)
    return target


def main(sources: Path) -> None:
    shaping = Options().layout_features
    cut(sources / "Inter-Medium.otf", FONTS / "western.otf", WESTERN, ["kern", "mark", "ccmp"])
    cut(sources / "Inter-Bold.otf", FONTS / "western-bold.otf", WESTERN, ["kern", "mark", "ccmp"])
    collection = sources / "NotoSansCJK-Regular.ttc"
    cut(collection, FONTS / "east-asian.otf", east_asian(sources), [], SIMPLIFIED_CHINESE_FACE)
    cut(sources / "NotoEmoji_500Medium.ttf", FONTS / "emoji.ttf", range(0x200D, 0xE0080), shaping)
    with tempfile.TemporaryDirectory() as scratch:
        names = [f"NotoSans{script}-Regular.ttf" for script in SCRIPTS]
        parts = [cut(sources / name, Path(scratch, name), range(0x20, 0x2600), shaping) for name in names]
        Merger().merge(parts).save(FONTS / "scripts.ttf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
