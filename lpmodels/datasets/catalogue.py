"""The papers' data sets: their size, their target, where they are published and whose they are."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    rows: int
    attributes: int
    target: str
    openml_id: int | None
    credit: str
    # How OpenML's copy differs from the table that the papers use.
    openml_target: str = "default-target"
    renamed: dict[str, str] = field(default_factory=dict)
    complete_rows_only: bool = False


RAW = {
    "abalone": Entry(
        4177, 8, "Rings", 183, "W. Nash, Marine Research Laboratories Taroona; S. Waugh, 1995"
    ),
    "bcc": Entry(286, 9, "Class", 13, "M. Zwitter, M. Soklic, Institute of Oncology, Ljubljana"),
    "boston": Entry(506, 13, "MEDV", 531, "D. Harrison, D. L. Rubinfeld, 1978"),
    "breast-w": Entry(
        699, 9, "Class", 15, "W. H. Wolberg, O. Mangasarian, University of Wisconsin"
    ),
    "bupa": Entry(
        345, 6, "selector", 8, "BUPA Medical Research Ltd., R. S. Forsyth", openml_target="selector"
    ),
    "cev": Entry(1728, 6, "class", 40975, "M. Bohanec, B. Zupan, 1997"),
    "cpu": Entry(209, 6, "PRP", 230, "UCI Computer Hardware, via L. Torgo's collection"),
    "credit-a": Entry(690, 15, "class", 29, "A confidential source, submitted by R. Quinlan"),
    "era": Entry(1000, 4, "out1", 1030, "A. Ben-David"),
    "esl": Entry(488, 4, "out1", 1027, "A. Ben-David (donor), Y. Ganzah (owner)"),
    "heart": Entry(270, 13, "class", 53, "Statlog (Heart)"),
    "hepatitis": Entry(155, 19, "Class", 55, "G. Gong, via B. Cestnik, 1988"),
    "krkp": Entry(3196, 36, "class", 3, "A. Shapiro, R. Holte, 1989"),
    "lev": Entry(1000, 4, "Out1", 1029, "A. Ben-David"),
    "mmg": Entry(961, 5, "Severity", 45557, "R. Schulz-Wendtland, M. Elter, 2007"),
    "mpg": Entry(
        392,
        7,
        "mpg",
        196,
        "StatLib (CMU); R. Quinlan, 1993",
        renamed={"model": "model_year"},
        complete_rows_only=True,
    ),
    "pima": Entry(768, 8, "class", 37, "NIDDK, V. Sigillito, 1990"),
    "servo": Entry(167, 4, "class", None, "K. Ulrich, R. Quinlan"),
    "sick": Entry(3772, 29, "Class", 38, "Garavan Institute, R. Quinlan, 1987"),
    "swd": Entry(1000, 10, "Out1", 1028, "A. Ben-David"),
    "voting": Entry(435, 16, "Class", 56, "Congressional Quarterly Almanac 1984, J. Schlimmer"),
}

# The choquistic paper's ten sets. All but dbs have a raw version, whose credit they share.
MONOTONE_CREDITS = {
    f"monotone/{name}": RAW[name].credit
    for name in ("bcc", "cev", "cpu", "era", "esl", "lev", "mmg", "mpg", "swd")
} | {"monotone/dbs": "H. Daniels, B. Kamp, 1999"}

CREDITS = {name: entry.credit for name, entry in RAW.items()} | MONOTONE_CREDITS
