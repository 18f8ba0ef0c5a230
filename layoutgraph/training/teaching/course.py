"""Fine-tuning from start to end: hold documents back, learn from the rest, measure, then learn from all."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random

from pydantic_core import to_json

from layoutgraph.network.runtime import ExportedModel, Model
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.options import Options
from layoutgraph.schema import ValueType
from layoutgraph.training.calibration import calibrate
from layoutgraph.training.corpus import measure
from layoutgraph.training.loop import Schedule, Trainer
from layoutgraph.training.metrics import Report
from layoutgraph.training.mixture import mix
from layoutgraph.training.teaching.lessons import Lesson
from layoutgraph.training.teaching.pages import own_pages, replayed_pages
from layoutgraph.training.teaching.plan import Plan, starting_model
from layoutgraph.training.unsupervised import pretrain
from layoutgraph.words import PageWords

_HELD_BACK, _MOST_HELD_BACK = 6, 50  # one document in so many
_LEAST_TO_CHOOSE_BY = 15  # with fewer held back, the last checkpoint is a better bet than the best
_LAST_SHARE = 0.3  # of the steps, which take in the documents that were held back
_PRETRAINING = 0.1  # further steps on unlabelled pages, as a share of the others
_CHECKS = 3


@dataclass(frozen=True)
class Pace:
    own: int  # pages a step
    synthetic: int
    rate: float


_TUNING, _FROM_NOTHING = Pace(3, 1, 1e-3), Pace(2, 6, 4e-3)


def hold_back(lessons: Sequence[Lesson], seed: int) -> tuple[list[Lesson], list[Lesson]]:
    """Those to learn from, and those to measure on."""
    shuffled = Random(seed).sample(lessons, len(lessons))
    count = min(_MOST_HELD_BACK, (len(lessons) + _HELD_BACK // 2) // _HELD_BACK)
    return shuffled[count:], shuffled[:count]


class Course:
    """One run of training. It keeps checkpoints in `work`, and goes on from those of an equal run."""

    def __init__(
        self,
        plan: Plan,
        lessons: Sequence[Lesson],
        types: Mapping[str, ValueType],
        work: Path,
        options: Options,
        unlabelled: Sequence[PageWords] = (),
    ) -> None:
        self._unlabelled = unlabelled
        self._plan, self._lessons, self._work, self._options = plan, lessons, work, options
        self._base = ExportedModel(plan.base) if plan.inherit else None
        self._learnt, held_back = hold_back(lessons, plan.seed)
        self.held_back = [lesson.document for lesson in held_back]
        self.model = starting_model(plan, types)
        self.steps = plan.steps_for(len(lessons))
        documents = [(lesson.document.pages, lesson.document.truth) for lesson in lessons]
        recipe = (plan.base.config, plan.inherit, plan.seed, self.model.config, self.steps, options.locale)
        # Through JSON, as pages that come from the cache must give what freshly read ones do.
        self._name = sha256(to_json((recipe, documents, unlabelled))).hexdigest()[:16]

    @property
    def is_begun(self) -> bool:
        return any(self._work.glob(f"{self._name}-*.pt"))

    def run(self, progress: Callable[[int], None], validated: Callable[[int, float], None]) -> dict[str, Report]:
        """Train `model`. The reports on the held-back documents are from before it learnt from them too."""
        if self._unlabelled and not self.is_begun:
            pretrain(self.model, self._unlabelled, Schedule(math.ceil(self.steps * _PRETRAINING), seed=self._plan.seed))
        last = int(self.steps * _LAST_SHARE) if self.held_back else 0
        reports = {"before": self._measure(self._base)} if self._base else {}
        self._train(self._learnt, range(self.steps - last), progress, validated if self.held_back else None)
        reports["after"] = self._measure(self.model)
        if not self._plan.is_tuning:  # a tuned model keeps its base's, which rests on more documents
            self.model = calibrate(self.model, self.held_back)
        if last:
            self._train(self._lessons, range(self.steps - last, self.steps), progress, None)
        return reports

    def _measure(self, model: Model) -> Report:
        return measure(model, self.held_back, self._options)

    def _train(
        self,
        lessons: Sequence[Lesson],
        steps: range,
        progress: Callable[[int], None],
        validated: Callable[[int, float], None] | None,
    ) -> None:
        pace, seed = _TUNING if self._plan.is_tuning else _FROM_NOTHING, self._plan.seed + steps.start
        sources = [
            (own_pages(self.model, self._base, lessons), pace.own),
            (replayed_pages(self.model, self._base, seed, pace.synthetic / 1.5), pace.synthetic),
        ]
        rate = pace.rate / 2 if steps.start else pace.rate
        check_every = min(Schedule.check_every, math.ceil(len(steps) / _CHECKS))
        trainer = Trainer(self.model, Schedule(len(steps), rate, check_every=check_every, seed=seed))

        def validate(current: TrainableModel) -> float:
            if not validated:
                return 0
            accuracy = self._measure(current).counts["fields"].accuracy
            validated(steps.start + trainer.step, accuracy)
            return accuracy if len(self.held_back) >= _LEAST_TO_CHOOSE_BY else 0

        checkpoint = self._work / f"{self._name}-{steps.start}.pt"
        trainer.run(mix(sources, seed), validate, checkpoint, lambda step: progress(steps.start + step))
