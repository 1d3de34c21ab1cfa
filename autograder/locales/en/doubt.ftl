doubt-statement = This answer cannot be graded automatically, because it may depend on a statement that did not finish:
doubt-python = This answer cannot be graded automatically. It may depend on a statement that needs Python { $needed } or newer, and the Python here is older:
doubt-library = This answer may depend on the library `{ $library }`, which is not installed here. So it cannot be graded automatically.
doubt-closed = This answer cannot be graded automatically. It needs a module that is installed here but closed to grading. Your instructor can open it by listing it under `libraries`.
doubt-overtime = Your submission took more than { $limit } s in all, so this answer was not checked to the end. Look for slow code outside your answers.
doubt-not-loaded = Your file could not be run to its end, so this answer was not checked.
doubt-without = Run without that, it does not pass:
