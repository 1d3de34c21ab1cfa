"""A course: grading_config.yml, the assignments under reference/, and their releases under assignments/."""

from autograder.course.course import Course

__all__ = ["Course"]
