"""Where to find a person to talk to, by the operator's region and the person's language."""

from bot.core.i18n import mark, translate
from bot.core.settings import Settings

HELPLINES = {
    "AU": mark("Australia: Lifeline, 13 11 14"),
    "CA": mark("Canada: call or text 988"),
    "CN": mark("Mainland China: 12356"),
    "GB": mark("UK: Samaritans, 116 123"),
    "HK": mark("Hong Kong: the Samaritans, 2896 0000"),
    "IE": mark("Ireland: Samaritans, 116 123"),
    "IN": mark("India: Tele MANAS, 14416"),
    "NZ": mark("New Zealand: call or text 1737"),
    "SG": mark("Singapore: Samaritans of Singapore, 1767"),
    "TW": mark("Taiwan: 1925"),
    "US": mark("US: call or text 988"),
}
REGIONS_BY_LANGUAGE = {"en": ("US", "GB"), "zh": ("CN", "TW", "HK")}


def with_helplines(words: str, settings: Settings, language: str) -> str:
    region = "GB" if settings.region == "UK" else settings.region
    regions = (region,) if region in HELPLINES else REGIONS_BY_LANGUAGE[language]
    heading = translate(
        "You can reach a person now. If you are in danger, call your emergency number.", language
    )
    lines = [translate(HELPLINES[each], language) for each in regions]
    lines.append(translate("Anywhere else: https://findahelpline.com", language))
    return "\n".join([words, "", heading, *(f"- {line}" for line in lines)])
