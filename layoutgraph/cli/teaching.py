"""The run behind `train`, and what it tells the user on the way."""

from collections.abc import Sequence
from pathlib import Path

from layoutgraph.cli.accuracy import print_accuracies
from layoutgraph.cli.labelled import read_dataset
from layoutgraph.cli.progress import progress
from layoutgraph.errors import DataError
from layoutgraph.options import Options
from layoutgraph.output.messages import say
from layoutgraph.training.dataset import find_dataset
from layoutgraph.training.teaching.course import Course, Plan
from layoutgraph.training.teaching.lessons import Lesson, make_lessons
from layoutgraph.training.teaching.workspace import workspace


def teach(plan: Plan, data: Sequence[Path], output: Path, options: Options) -> list[str]:
    """Train and save a model, and return why some labels were left out."""
    dataset = find_dataset(data, plan.fields, options.locale)
    if new := [f"{name} ({kind})" for name, kind in dataset.types.items() if name not in plan.fields]:
        say(f"New fields: {', '.join(new)}")
    with workspace(output) as work:
        lessons = make_lessons(read_dataset(dataset, options, work / "pages"), plan.fields | dataset.types)
        _say_found(lessons)
        course = Course(plan, lessons, dataset.types, work, options)
        begun = "Going on with" if course.is_begun else "Beginning"
        network = "" if plan.is_tuning else f" of a new {plan.architecture.layer} network"
        say(f"{begun} {course.steps} steps{network}; {len(course.held_back)} of {len(lessons)} documents held back.")
        with progress("Training", course.steps) as advance:
            reports = course.run(advance, lambda step, accuracy: say(f"Step {step}: {accuracy:.2f} of those right"))
        course.model.save(output)
    if course.held_back:
        print(f"Accuracy on the documents held back ({len(course.held_back)}), before the last steps took them in too:")
        print_accuracies(reports, dataset.types)
    else:
        say("Too few documents to hold any back: measure the model on others with `evaluate`.")
    say(f"The model is in {output}: use it with --model.")
    return dataset.problems


def _say_found(lessons: Sequence[Lesson]) -> None:
    for lesson in lessons:
        for name in lesson.missing:
            value = next(filter(None, lesson.document.truth["fields"][name]))
            say(f"{lesson.document.name}: {name} '{value}' was not found on the pages, and is left out")
    if not any(label.fields or label.role for lesson in lessons for page in lesson.pages for label in page.labels):
        raise DataError("none of the values was found on the pages, so there is nothing to learn")
