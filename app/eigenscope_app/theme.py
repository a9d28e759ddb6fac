"""The colours and sizes of everything drawn. Views are rebuilt when the theme changes."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str  # behind docks and menus
    canvas: str  # behind pictures
    field: str  # inside boxes and buttons
    border: str
    text: str
    muted: str
    accent: str
    good: str
    warning: str
    danger: str
    # The same meanings in every lab, after Okabe and Ito's colour-blind-safe set.
    inlier: str
    outlier: str
    model: str
    rival: str  # the method that the model is compared with
    highlight: str  # a selection, or the current sample
    neutral: str  # points with no role or no answer
    series: tuple[str, ...]
    scale: float = 1.0  # of type, lines and points; larger in presentation mode

    def category(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Theme(
    dark=False,
    window="#f3f4f7",
    canvas="#ffffff",
    field="#ffffff",
    border="#d5d9e0",
    text="#1c2230",
    muted="#5d6678",
    accent="#1668c7",
    good="#0a7a55",
    warning="#96590a",
    danger="#bb2d2d",
    inlier="#0072b2",
    outlier="#d55e00",
    model="#009e73",
    rival="#b8569a",
    highlight="#e69f00",
    neutral="#9aa1ad",
    series=("#0072b2", "#e69f00", "#009e73", "#b8569a", "#56b4e9", "#d55e00", "#7560c8", "#857b2a"),
)

DARK = Theme(
    dark=True,
    window="#1e222a",
    canvas="#14171d",
    field="#2a2f3a",
    border="#383f4c",
    text="#e4e8ef",
    muted="#9ca5b6",
    accent="#5aa7f5",
    good="#4fd0a0",
    warning="#f0b452",
    danger="#ff8582",
    inlier="#56b4e9",
    outlier="#f5803e",
    model="#2fd0a0",
    rival="#e291c4",
    highlight="#f5d547",
    neutral="#707887",
    series=("#56b4e9", "#f0b030", "#2fd0a0", "#e291c4", "#4a86e8", "#f5803e", "#a898f0", "#d6d060"),
)

_current = LIGHT


def theme() -> Theme:
    return _current


def set_theme(dark: bool, scale: float = 1.0) -> None:
    global _current
    _current = replace(DARK if dark else LIGHT, scale=scale)
