data-module-changed = You have changed `{ $file }`. Grading uses that file as it was handed out, so put your own code in your notebook or script.
data-unread = This answer may depend on a file of yours that was not read, because it is empty or too large. A data file may have up to { $limit } MB.
data-file-changed = `{ $file }` is no longer as it was handed out. Grading uses the original, so its results may differ from these. Download the file again, and save your own results under another name.
data-file-missing = `{ $file }` belongs to this sheet, but is missing from its folder. Download it again.
data-hand-in-too = Your code names these files of your own: { $files }. If an answer needs one, hand it in too.
data-answer-missing = There is no file `{ $file }`.
data-bundle = Run this cell first. It sets up the data and the self-check.
