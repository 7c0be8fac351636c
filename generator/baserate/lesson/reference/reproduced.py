"""Published figures, and our values for the same inputs. Templates see each work by its name."""

from baserate.lesson.reference import reproduced_rankings as rankings
from baserate.lesson.reference import reproduced_rates as rates
from baserate.lesson.reference.reproduced_checks import Figures, checks, match


def run() -> dict[str, object]:
    works: dict[str, Figures] = {
        "altman": rates.altman(),
        "axelsson": rates.axelsson(),
        "boyd": rankings.boyd(),
        "casscells": rates.casscells(),
        "davis": rankings.davis(),
        "finley": rates.finley(),
        "gigerenzer": rates.gigerenzer(),
        "hanley": rankings.hanley(),
        "james": rates.james(),
        "krichene": rankings.krichene(),
        "markaki": rates.markaki(),
        "newcombe": rates.newcombe(),
        "pepe": rates.pepe(),
        "polygraph": rankings.polygraph(),
        "riley": rankings.riley(),
        "saito": rankings.saito(),
        "trec": rankings.trec(),
        "vickers": rates.vickers(),
        "wong": rates.wong(),
        **{name: rates.puzzle(name) for name in rates.PUZZLES},
    }
    matches = {name: match(work) for name, work in works.items()}
    found = list(matches.values())
    return {
        **works,
        "fawcett": rankings.fawcett(),  # it has no published figure, so it is not counted
        "matches": matches,
        "works": len(works),
        "figures": sum(len(list(checks(work))) for work in works.values()),
        "tally": {kind: found.count(kind) for kind in ("yes", "near", "partly")},
    }
