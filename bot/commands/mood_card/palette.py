"""Each band's colour, shared by the card and the dashboard."""

from personas.schema import Mood

MOOD_COLOURS: dict[Mood, str] = {
    "loving": "#ff8fc0",
    "happy": "#ffd166",
    "content": "#5fe0b0",
    "neutral": "#b3b1d6",
    "annoyed": "#e0b184",
    "angry": "#ff9057",
    "furious": "#ff5c6c",
    "cold_war": "#7cc4ff",
}
GIFT, QUARREL = "#ffd166", "#ff5c6c"
NIGHT, PANEL, LINE, FAINT, INK = "#14122b", "#1d1a3a", "#383460", "#a5a1cc", "#f6f4ff"
