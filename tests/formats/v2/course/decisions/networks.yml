version: 1
students:
  right:
    submitted_at: 2027-01-20 12:00
    extension: 2027-01-22 23:59
    overrides:
      why: {score: 1.5}
  wrong:
    submitted_at: 2027-01-16 12:00
    overrides:
      fit_xor: {score: 1, comment: Shown in the tutorial.}
      why: {rubric: [names the curvature]}
  empty:
    total: {score: 4, comment: Graded from the printout.}
rubrics:
  why:
    items: {names the curvature: 2}
