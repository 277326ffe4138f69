# The chapter's prose survives, but not its formulas, tables or figures. References come from
# closed forms, enumeration, or plain simulations made apart from this package.
title: Non-parametric recognition of groups of radar objects
source: Section 6.9 of a monograph on radar recognition
claims:
  - claim: In a homogeneous pair, each rank of the first object has probability 1/2
    config: homogeneity-table
    select: {composition: "(1,1) or (2,2)"}
    paper: 1/2

  - claim: The rank laws of the mixed pairs (tables 6.8 and 6.9)
    config: homogeneity-table
    select: {composition: ["(1,2)", "(2,1)"], rank: 1, u: [0.1, 0.2, 0.3, 0.4]}
    paper: lost
    reference:
      - [9/10, 8/10, 7/10, 6/10]
      - [1/10, 2/10, 3/10, 4/10]

  - claim: The mean rank of a mixed pair's first object is binomial (figure 6.15)
    config: homogeneity-counts
    select: {composition: "(1,2)", u: 0.2, K: [0, 4, 8]}
    paper: lost
    reference: [.011529215, .218199402, .022160877]

  - claim: The least total error for two objects (figure 6.16)
    config: homogeneity-pair
    select: {method: exact, u: [0.4, 0.3, 0.2, 0.1], rounds: [5, 10, 20, 50, 100]}
    paper: lost
    reference:
      - [.4755, .4534, .4131, .3191, .2147]
      - [.4080, .3418, .2448, .1019, .02748]
      - [.3155, .2157, .1010, .01489, .0008053]
      - [.2280, .08978, .02632, .0006107, 1.446e-6]

  - claim: The thresholds that attain it
    config: homogeneity-pair
    select: {quantity: thresholds, u: [0.4, 0.3, 0.2, 0.1], rounds: [5, 10, 20, 50, 100]}
    reference:
      - [1, 3, 7, 20, 43]
      - [1, 3, 7, 19, 38]
      - [1, 2, 6, 16, 33]
      - [1, 2, 5, 13, 26]

  - claim: The error falls slowly when a round errs with probability 0.4
    config: homogeneity-pair
    select: {u: 0.4, rounds: 100}
    paper: {above: {rounds: 5}, times: 0.4}

  - claim: It falls quickly when a round errs less often
    config: homogeneity-pair
    select: {u: [0.2, 0.1], rounds: 50}
    paper: {below: {rounds: 5}, times: 0.1}

  - claim: The normal law of a rank sum serves for errors above 0.01
    config: homogeneity-rank-sums
    select: {method: approximate, s: [20, 22, 24, 26, 28, 30]}
    paper: {equals: {method: exact}, relative: 0.1}

  - claim: It fails in the far tail
    config: homogeneity-rank-sums
    select: {method: approximate, s: [10, 12, 14]}
    paper: {above: {method: exact}, times: 2}

  - claim: Accumulated likelihood ratios lose less than rank sums, with three objects or more
    config: homogeneity-accumulation
    select: {test: likelihood-ratio, objects: [3, 4, 5, 6]}
    paper: {above: {test: rank-sum}, times: 1.05}

  - claim: They lose less in the chapter's own example of two objects
    config: homogeneity-accumulation
    select: {test: likelihood-ratio, objects: 2}
    paper: {above: {test: rank-sum}, times: 1.001}
    reference: {equals: {test: rank-sum}}
    expect: differs
    reason: For two objects the ratio is a function of the rank sum, so the two rules are one.

  - claim: The powers of the two for five objects
    config: homogeneity-accumulation
    select: {test: [rank-sum, likelihood-ratio], objects: 5}
    reference: [.495, .551]

  - claim: Ranks do not notice an unknown common offset (figure 6.17)
    config: homogeneity-conditions
    select: {rule: ranks}
    paper: {equals: {method: exact, offset: 0.01}}
    reference: .01448124

  - claim: In unknown conditions they beat labelling each object by its known classes
    config: homogeneity-conditions
    select: {rule: ranks, offset: [1, 2, 3]}
    paper: {below: {rule: midpoint}, times: 0.2}

  - claim: Bayes' rule for the pair, with the offset integrated out, beats the ranks in turn
    config: homogeneity-conditions
    select: {rule: ranks, offset: [1, 2, 3]}
    reference: {above: {rule: bayes}, times: 5}
    reason: So the chapter's gain holds only against rules that judge each object alone.

  - claim: The modified Wilcoxon rule holds its level for the whole group
    config: homogeneity-wilcoxon
    select: {class: pure, readings: independent}
    paper: {most: 0.05}
    reference: .04022475

  - claim: With a lag-1 autocorrelation of 0.5 it rejects a third of homogeneous groups
    config: homogeneity-wilcoxon
    select: {class: pure, readings: correlated}
    reference: {value: .36, within: 0.005}

  - claim: Every test holds its level on independent readings
    config: homogeneity-power
    select: {class: pure}
    reference: {most: 0.05, within: 0.002}

  - claim: Every test finds an object that is 0.8 deviations away
    config: homogeneity-power
    select: {class: mixed, shift: 0.8}
    reference: {most: 0.2}

  - claim: The default loses at most 5 points of power to concordance
    config: homogeneity-power
    select: {rule: auto, class: mixed}
    reference: {below: {rule: concordance}, within: 0.05}

  - claim: The default keeps its level under correlation, gains and offsets
    config: homogeneity-correlation
    select: {rule: auto, class: pure}
    reference: {least: 0.03, most: 0.075}

  - claim: Ranks of the readings hardly see a difference in spread
    config: homogeneity-spread
    select: {rule: level, class: mixed}
    paper: {least: 0.9}

  - claim: Ranks of a function of the readings do
    config: homogeneity-spread
    select: {rule: [spread, spread-from-median], class: mixed, objects: 5, sd: 4}
    paper: {below: {rule: level}, times: 0.5}
    reference: {value: .25, within: 0.01}

  - claim: They keep the null law
    config: homogeneity-spread
    select: {class: pure}
    paper: {most: 0.05}

  - claim: Histogram clustering makes no error when the classes do not overlap
    config: homogeneity-partition
    select: {rule: [majority, deviation, majority-of-3], gap: 8}
    paper: {most: 0.002}

  - claim: Knowing the number of classes makes it much easier
    config: homogeneity-partition
    select: {rule: majority-of-3, gap: 4}
    paper: {below: {rule: majority}, times: 0.2}

  - claim: Cutting between the objects' means needs no gap in the histogram
    config: homogeneity-partition
    select: {rule: means, gap: [2, 3, 4, 6, 8]}
    reference: {most: 0.03}

  - claim: The errors of placing an object by majority and by summed deviation
    config: homogeneity-assignment
    select: {rule: [majority, deviation], rounds: 5}
    reference: [.03103498, .01267366]

  - claim: The errors of selecting a known number of objects
    config: homogeneity-selection
    select: {rounds: [1, 5]}
    reference: [.58441558, .09062874]
