# References with 1e6 trials come from a separate simulation of the same settings. Those of the
# mean rule under contamination are exact: a normal error, averaged over the number of outliers.
title: Rank rules for classes that differ by a shift
source: A. V. Omelchenko (2005)
claims:
  - claim: The table's row for the mean rule (2)
    config: ranks-table
    select: {rule: mean, class: [low, high], shift: &shifts [0.2, 0.4, 0.6, 0.8, 1.0]}
    paper:
      trials: 1000
      value:
        - [.282, .132, .051, .008, .005]
        - [.323, .133, .049, .011, 0]
    reference:
      - [.2094, .05295, .007654, .0006132, .0000268]
      - [.2141, .05667, .008859, .0008024, .0000422]
    expect: differs
    reason: >-
      So mild a contamination does not hurt the mean rule, and ranks do not beat it here. Heavier
      contamination gives figures like the printed ones, so the stated settings are in doubt.

  - claim: The table's rows for the rank rules (7) and (8)
    config: ranks-table
    select: {rule: [rank-sum, rank-nearest], class: [low, high], shift: *shifts}
    paper:
      trials: 1000
      value:
        - [[.237, .066, .017, .002, 0], [.234, .053, .010, .001, 0]]
        - [[.260, .077, .013, .001, 0], [.306, .078, .015, .002, .001]]

  - claim: The table's rows for the normal scores, (10) and (11)
    config: ranks-table
    select: {rule: [scores-sum, scores-nearest], shift: *shifts}
    paper:
      trials: 2000
      value:
        - [.2355, .0795, .0195, .002, 0]
        - [.2875, .0815, .0145, .0025, .003]
    reference:
      trials: 1e6
      value:
        - [.2111, .0546, .00832, .00067, .00003]
        - [.2572, .0568, .00833, .00067, .00003]
    expect: differs
    reason: >-
      The printed score is infinite for a placement of 0, and the printed errors of the two classes
      are lopsided, as they are when 0 is raised to 1. We add 1/2 to each placement, which treats
      both classes alike and errs less. The paper's values here are the means of its two classes'.

  - claim: The total errors of rules (7) and (8) in the table's settings
    config: ranks-table
    select: {rule: [rank-sum, rank-nearest], shift: *shifts}
    reference:
      trials: 1e6
      value:
        - [.2151, .0574, .00916, .00081, .00004]
        - [.2630, .0600, .00918, .00081, .00004]

  - claim: Formulas (16) and (17) describe the error of rule (7) (figure 1)
    config: ranks-figure-1
    select: {rule: rank-sum}
    paper: {equals: {method: approximate}, within: 0.0005}

  - claim: The curves of figure 1
    config: ranks-figure-1
    select: {rule: rank-sum, method: approximate, shift: [0.1, 0.2, 0.4, 0.6, 0.8]}
    paper: lost
    reference: [.345169, .212581, .0547440, .00789230, .000595431]
    reason: Our copy of the paper has the figures' captions but not their curves.

  - claim: On normal classes rule (7) is nearly as good as the mean rule (figure 1)
    config: ranks-figure-1
    select: {rule: rank-sum}
    paper: {equals: {rule: mean}, within: 0.007}

  - claim: Rule (7) has 0.954 of the efficiency of the optimal rule (figure 2)
    config: ranks-efficiency-optimal
    select: {rule: rank-sum, level: 0.01}
    paper: {value: 0.954, within: 0.002}

  - claim: Rule (7) has 0.955 of the efficiency of the mean rule (figure 3)
    config: ranks-efficiency-mean
    select: {rule: rank-sum, law: normal}
    paper: {value: 0.955, within: 0.002}

  - claim: With the threshold d = n m both classes have one error
    config: ranks-thresholds
    select: {rule: unbiased threshold, class: low}
    paper: {equals: {class: high}}

  - claim: With d = (n + 1) m the rule is biased, and errs more than half the time on close classes
    config: ranks-thresholds
    select: {rule: first threshold, class: high, shift: 0.05}
    paper: {least: 0.55}

  - claim: Rules (7) and (8) agree for large training samples (appendix)
    config: ranks-training-size
    select: {quantity: differences, series: rank-nearest - rank-sum, m: [500, 1000]}
    paper: {least: -0.0005, most: 0.0005}

  - claim: Under contamination, ranks beat means
    config: ranks-heavy-contamination
    select: {rule: rank-sum, shift: [0.4, 0.6, 0.8]}
    paper: {below: {rule: mean}, times: 0.6}
    reason: This needs heavier contamination than the paper's table states.

  - claim: The mean rule under that contamination
    config: ranks-heavy-contamination
    select: {rule: mean, class: [low, high], shift: [0.2, 0.4, 0.6, 0.8]}
    reference:
      - [.2860, .1308, .04786, .01420]
      - [.3047, .1561, .06803, .02582]

  - claim: Under heavy tails, ranks err at most half as often as means
    config: ranks-heavy-tails
    select: {rule: rank-nearest, df: [1, 2, 3]}
    reference: {below: {rule: mean}, times: 0.5}
