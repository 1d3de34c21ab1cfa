"""Keeps an earlier score where grading the same files again has failed through a fault of ours."""

from autograder.policy.scaling import rescale
from autograder.results import ExerciseResult, Result


def earlier_score_stands(regraded: ExerciseResult) -> bool:
    """Whether an earlier score for the same files counts in place of this one."""
    return regraded.status == "grader_error"


def keep_earlier_results(regraded: Result, earlier: Result) -> tuple[Result, list[str]]:
    """The new result with the earlier one's exercises in place of its grader errors, and their ids."""
    sound = {exercise.id: exercise for exercise in earlier.exercises if exercise.status != "grader_error"}
    exercises, kept = [], []
    for exercise in regraded.exercises:
        if earlier_score_stands(exercise) and (old := sound.get(exercise.id)):
            score = round(float(rescale(old, exercise.max_score)), 6)
            exercise = old.model_copy(update={"score": score, "max_score": exercise.max_score})
            kept.append(exercise.id)
        exercises.append(exercise)
    # If nothing was judged this time, the notes only tell of the failure.
    base = earlier if kept and all(map(earlier_score_stands, regraded.exercises)) else regraded
    score = round(sum(exercise.score for exercise in exercises), 6)
    update = {"exercises": exercises, "score": score, "max_score": regraded.max_score}
    return base.model_copy(update=update), kept
