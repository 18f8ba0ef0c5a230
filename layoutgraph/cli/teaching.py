"""The run behind `train`, and what it tells the user on the way."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from layoutgraph.cli.accuracy import print_accuracies
from layoutgraph.cli.labelled import read_dataset
from layoutgraph.cli.progress import progress
from layoutgraph.errors import DataError, SetupError
from layoutgraph.options import Options
from layoutgraph.output.messages import say
from layoutgraph.schema import ValueType
from layoutgraph.training.dataset import Dataset, find_dataset
from layoutgraph.training.dataset.discovery import documents_in
from layoutgraph.training.teaching.course import Course
from layoutgraph.training.teaching.lessons import Lesson, make_lessons
from layoutgraph.training.teaching.plan import Plan
from layoutgraph.training.teaching.workspace import workspace
from layoutgraph.words import PageWords


def teach(plan: Plan, data: Sequence[Path], scans: Path | None, output: Path, options: Options) -> list[str]:
    """Train and save a model, and return why some labels were left out."""
    if scans and plan.is_tuning:
        raise SetupError("--pretrain is for a new network: give --from none, or another --layer")
    dataset = find_dataset(data, plan.fields, options.locale)
    if new := [f"{name} ({kind})" for name, kind in dataset.types.items() if name not in plan.fields]:
        say(f"New fields: {', '.join(new)}")
    with workspace(output) as work:
        lessons = make_lessons(read_dataset(dataset, options, work / "pages"), plan.fields | dataset.types)
        types = _learnable(lessons, dataset.types, plan.fields)
        unlabelled = _read_unlabelled(scans, options, work / "pages", dataset.problems) if scans else []
        course = Course(plan, lessons, types, work, options, unlabelled)
        begun = "Going on with" if course.is_begun else "Beginning"
        network = "" if plan.is_tuning else f" of a new {plan.architecture.layer} network"
        say(f"{begun} {course.steps} steps{network}; {len(course.held_back)} of {len(lessons)} documents held back.")
        with progress("Training", course.steps) as advance:
            reports = course.run(advance, lambda step, accuracy: say(f"Step {step}: {accuracy:.2f} of those right"))
        course.model.save(output)
    if course.held_back:
        print(f"Accuracy on the documents held back ({len(course.held_back)}), before the last steps took them in too:")
        print_accuracies(reports, types)
    else:
        say("Too few documents to hold any back: measure the model on others with `evaluate`.")
    say(f"The model is in {output}: use it with --model.")
    return dataset.problems


def _read_unlabelled(folder: Path, options: Options, cache: Path, problems: list[str]) -> list[PageWords]:
    scans = Dataset({(path, None): {} for path in documents_in([folder])}, {}, [])
    if not scans.truths:
        raise DataError(f"{folder}: the folder holds no PDFs or images")
    documents = read_dataset(scans, options, cache)
    problems += scans.problems
    return [page.upright for document in documents for page in document.pages]


def _learnable(
    lessons: Sequence[Lesson], types: Mapping[str, ValueType], known: Collection[str]
) -> dict[str, ValueType]:
    """Say which values weren't found, and leave out the new fields of which none was, such as a column of remarks."""
    labels = {label for lesson in lessons for page in lesson.pages for label in page.labels}
    if not any(label.fields or label.role for label in labels):
        raise DataError("none of the values was found on the pages, so there is nothing to learn")
    stated = {name for label in labels for name in label.fields}
    learnable = {name: kind for name, kind in types.items() if name in known or name in stated}
    for lesson in lessons:
        for name in (name for name in lesson.missing if name in learnable):
            value = next(filter(None, lesson.document.truth["fields"][name]))
            say(f"{lesson.document.name}: {name} '{value}' was not found on the pages, and is left out")
    for name in (name for name in types if name not in learnable):
        say(f"No value of {name} was found on the pages, so it does not become a field.")
    return learnable
