# The dissertation's tables and settings are lost, so the experiments' design is ours. References
# come from library densities and quadrature, or from plain simulations that share no code with ours.
title: Group classification with Bayesian models
source: Group classification based on Bayesian models (dissertation, Perm, 2005)
claims:
  - claim: One decision on the whole group errs less than a vote of its rows
    config: bayes-voting
    select: {rule: optimal, size: [3, 5, 10, 20]}
    paper: {below: {rule: vote}, times: 0.95}

  - claim: The exact errors of the optimal rule and of voting, for groups of 5
    config: bayes-voting
    select: {priors: [equal, 0.7 to 0.3], rule: [optimal, vote, vote with priors], distance: 1, size: 5}
    paper: lost
    reference:
      - [.1317762386, .1745571959, .1745571959]
      - [.1160174982, .1745571959, .2270133607]

  - claim: The errors of the normal rules in 2 dimensions
    config: bayes-normal-table
    select:
      dim: 2
      train: [10, 50]
      rule: &normal-rules
        [plugin-common, bayes-common, unbiased-common, plugin-separate, bayes-separate, unbiased-separate]
    paper: lost
    reference:
      se: 0.001
      value:
        - [.200, .199, .204, .274, .256, .256]
        - [.143, .143, .144, .158, .157, .159]

  - claim: The errors of the normal rules in 5 dimensions
    config: bayes-normal-table
    select: {dim: 5, train: 15, rule: *normal-rules}
    paper: lost
    reference: {value: [.228, .226, .238, .348, .328, .328], se: 0.001}

  - claim: With separate covariances and little training, the Bayes rule beats the plug-in rule
    config: bayes-normal-table
    select: {quantity: differences, rules: plugin-separate - bayes-separate, train: [10, 15]}
    reference: {least: 0.008}

  - claim: The unbiased estimate is often zero for both classes
    config: bayes-normal-table
    select:
      quantity: events
      event: fallback
      dim: [2, 5]
      train: [10, 15]
      rule: [unbiased-common, unbiased-separate]
    reference:
      se: 0.001
      value:
        - [[.17, .63], [~, ~]]
        - [[~, ~], [.20, .89]]

  - claim: "The normal rules are asymptotically optimal: with 200 training rows they are within 0.03"
    config: bayes-normal-table
    select: {train: 200, rule: *normal-rules}
    paper: {equals: {rule: optimal, method: exact}, within: 0.03}

  - claim: So are the rules with separate covariances when the covariances differ
    config: bayes-normal-grid
    select: {variance: 2, train: 200, rule: [plugin-separate, bayes-separate, unbiased-separate]}
    paper: {equals: {rule: optimal, method: exact}, within: 0.03}

  - claim: The plug-in rule's excess error falls as one over the training size
    config: bayes-learning
    select: {train: [1000, 10000]}
    reference: {equals: {method: approximate}, relative: 0.01}

  - claim: That excess times the training size, in 2 dimensions
    config: bayes-learning
    select: {dim: 2, train: [20, 100, 1000]}
    reference: {value: [.649, .605, .599], se: 0.002}

  - claim: The errors of the Gauss-Markov rules, for groups of 5
    config: bayes-gauss-markov
    select: {size: 5, difference: [mean, transition], rule: [gauss-markov, gauss-markov plug-in]}
    reference: {value: [[.284, .285], [.132, .131]], se: 0.0016}

  - claim: The exact errors of the optimal rule (3.2.2), for chi-square and Wishart classes
    config: bayes-wishart
    select: {rule: optimal, method: exact, train: 3, family: [chi-square, wishart]}
    reference: [.2493011034, .2110325348]

  - claim: The errors of the Bayes rule (3.2.3) and of the other two Wishart estimates
    config: bayes-wishart
    select: {family: [chi-square, wishart], train: [3, 10], rule: [bayes, plugin, unbiased]}
    reference:
      se: 0.001
      value:
        - [[.333, .335, .344], [.267, .267, .267]]
        - [[.342, .349, .362], [.260, .262, .264]]

  - claim: "Rule (3.2.3) is asymptotically optimal: with 200 training matrices it is within 0.003"
    config: bayes-wishart
    select: {rule: bayes, train: 200}
    paper: {equals: {rule: optimal, method: exact}, within: 0.003}

  - claim: The bounds (3.2.10) on the error for one row of a Student T class
    config: bayes-student-bounds
    select: {rule: bhattacharyya, size: 1, method: [lower, upper], distance: [1, 2, 4], df: [5, 25, 100]}
    paper: lost
    reference:
      - [[.2922, .2727, .2670], [.1439, .1132, .1053], [.0264, .0081, .0054]]
      - [[.4548, .4453, .4424], [.3510, .3169, .3070], [.1604, .0894, .0731]]
    reason: Formula (3.2.10) is lost too. These are the Bhattacharyya bounds.

  - claim: The lower bound is the nearer one to the normal error
    config: bayes-student-bounds
    select: {quantity: gaps, bound: lower, from: normal error, size: 1}
    paper: {below: {bound: upper}}

  - claim: For distant classes the lower bound depends less on the degrees of freedom
    config: bayes-student-bounds
    select: {quantity: gaps, bound: lower, from: own limit, size: 1, distance: [2.5, 3, 4, 5, 6]}
    paper: {below: {bound: upper}}
    reason: It holds for differences. In proportion, the lower bound moves more.

  - claim: The normal error can stand for the true error of one T row
    config: bayes-student-bounds
    select: {rule: shared-scale, size: 1, distance: [1, 2, 4], df: [5, 25, 100]}
    paper: {value: [[.3085, .3085, .3085], [.1587, .1587, .1587], [.0228, .0228, .0228]], relative: 0.1}
    reference: [[.3191, .3107, .3091], [.1816, .1634, .1599], [.0510, .0282, .0241]]
    expect: differs
    reason: >-
      The true error has a closed form, the T tail at half the distance. With 5 degrees of freedom
      and distance 4 it is more than twice the normal error. We allow the paper a tenth.

  - claim: The optimal error for groups of 3 lies between the tighter bounds
    config: bayes-student
    select: {rule: optimal, scales: independent, df: 5, distance: 2, method: [lower, simulated, upper]}
    reference: [.05188545768, .069, .08696565536]

  - claim: The errors of the T rule for independent rows
    config: bayes-student
    select: {rule: student-t, scales: independent, df: 5, distance: [1, 2]}
    paper: lost
    reference: {value: [.264, .085], se: 0.0015}

  - claim: With 5 degrees of freedom the T rule beats the normal Bayes rule, in both T models
    config: bayes-student
    select: {quantity: differences, rules: normal-bayes - student-t, df: 5, distance: [1, 2]}
    reference: {least: 0.01}

  - claim: At the centre, the Bayes estimate of a density has 0.94 of the unbiased one's squared error
    config: bayes-density-errors
    select: {estimate: bayes, size: 1, train: 10, place: centre}
    paper: lost
    reference: {equals: {estimate: unbiased}, times: 0.94, relative: 0.006}

  - claim: Three deviations out, the Bayes estimate has 2.64 times the unbiased one's squared error
    config: bayes-density-errors
    select: {estimate: bayes, size: 1, train: 10, place: tail}
    paper: lost
    reference: {equals: {estimate: unbiased}, times: 2.64, relative: 0.002}

  - claim: The squared errors of the estimates of a chi-square density
    config: bayes-density-chi-square
    select: {quantity: squared-errors, values: 2 and 5, train: 5, estimate: [bayes, unbiased]}
    paper: lost
    reference: [2.611970293e-5, 4.084924672e-5]
