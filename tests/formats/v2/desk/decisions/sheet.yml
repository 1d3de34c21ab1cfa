version: 1
rubrics:
  why:
    start: 0.5
    items:
      names it: 2
      compares: 1
      too long: -0.5
students:
  ada+bob:
    overrides:
      why:
        rubric:
          - names it
          - too long
        comment: 'Schön: see $x^2$.'
        answer: 3172ed0acceb
  cy:
    overrides:
      why:
        score: 0.25
        rubric:
          - compares
        answer: fa46b57acea2
  dee:
    file: final.py
    overrides:
      why:
        score: 3
        answer: d18731c1b612
  eve:
    total:
      score: 7
      comment: Graded from the PDF.
