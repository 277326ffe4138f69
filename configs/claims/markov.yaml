# References to the 400-sequence experiment come from 400 repeats of it with a plain sampler and
# scikit-learn's discriminant. The paper ran it once, so its `se` is the spread between repeats.
title: Subclasses of Markov chains, told apart by their state sequences
source: A. R. Nurutdinova and S. V. Shalagin (2010)
claims:
  - claim: With 5 states and D = 0.05, the bound (15) is 602
    config: markov-tables
    select: {length: paper}
    paper: 602

  - claim: The least value of each feature (table 2)
    config: markov-tables
    select:
      quantity: ranges
      end: [lower-triangular least, upper-triangular least, block-right least, block-left least]
      k: [-4, -3, -2, -1, 0, 1, 2, 3, 4]
    paper:
      - [.010, 0, 0, 0, .050, .040, .030, .020, .010]
      - [.010, .020, .030, .040, .050, 0, 0, 0, .010]
      - [0, 0, .010, .040, .050, .040, .010, 0, 0]
      - [.010, .020, .020, .010, 0, .010, .020, .020, .010]

  - claim: The greatest value of each feature (table 2)
    config: markov-tables
    select:
      quantity: ranges
      end: [lower-triangular most, upper-triangular most, block-right most, block-left most]
      k: [-4, -3, -2, -1, 0, 1, 2, 3, 4]
    paper: lost
    reference:
      - [.190, 0, 0, 0, .890, .700, .510, .330, .160]
      - [.160, .330, .510, .700, .890, 0, 0, 0, .190]
      - [0, 0, .170, .720, .900, .710, .180, 0, 0]
      - [.180, .360, .360, .180, 0, .190, .380, .380, .190]
    reason: The upper ends are illegible in our copy of the table, as are formulas (10)-(13).

  - claim: The margins of the three stages (tables 3-5), but for two cells
    config: markov-tables
    select:
      quantity: margins
      pair:
        - lower-triangular / upper-triangular
        - lower-triangular / block-right
        - lower-triangular / block-left
        - upper-triangular / block-right
        - upper-triangular / block-left
        - block-right / block-left
      k: [-4, -3, -2, -1, 0, 1, 2, 3, 4]
    paper:
      - [0, .020, .030, .040, 0, .040, .030, .020, 0]
      - [.010, 0, .010, .040, 0, 0, ~, .020, .010]
      - [0, .020, .020, .010, .050, 0, 0, 0, 0]
      - [.010, .020, ~, 0, 0, .040, .010, 0, .010]
      - [0, 0, 0, 0, .050, .010, .020, .020, 0]
      - [.010, .020, 0, 0, .050, 0, 0, .020, .010]

  - claim: Features 2 and -2 set the triangular subclasses apart from block-right by 0.4 D
    config: markov-tables
    select:
      quantity: margins
      pair: [lower-triangular / block-right, upper-triangular / block-right]
      k: [-2, 2]
    paper: [[~, .020], [.020, ~]]
    reference: [[~, 0], [0, ~]]
    expect: differs
    reason: In those cells the feature is positive in both subclasses, so it separates nothing.

  - claim: The length that guarantees the subclass, by n and D
    config: markov-lengths
    select: {length: guaranteed, D: [0.05, 0.1], n: [3, 4, 5, 6, 10]}
    reference: [[1196, 597, 397, 298, 148], [~, ~, 98, ~, ~]]

  - claim: Observed features tend to (4), and at 602 states are within 0.04 of it 95% of the time
    config: markov-tolerance
    select: {event: f_0 near F_0, length: [602, 4800]}
    paper: {least: 0.95}
    reference: {least: 0.21, most: 0.37}
    expect: differs
    reason: >-
      (4) weights every row equally, but a chain visits the rows by its stationary law. No length
      closes the gap.

  - claim: At 602 states a feature is within 0.04 of its limit 95% of the time
    config: markov-tolerance
    select: {event: f_0 near L_0, length: 602}
    paper: {least: 0.95}
    reference: {least: 0.83, most: 0.89}
    expect: differs
    reason: The bound treats successive transitions as independent, and they are not.

  - claim: Wilks' lambda of the working set is 0.01622
    config: markov-experiment
    select: {quantity: wilks, statistic: "Wilks' lambda"}
    paper: {value: 0.01622, se: 0.0078}
    reference: {value: 0.0238, se: 0.0004}

  - claim: Its F is 221.8
    config: markov-experiment
    select: {quantity: wilks, statistic: "Rao's F"}
    paper: 221.8
    reference: {value: 402.5, se: 3.2}
    expect: differs
    reason: >-
      F is a function of lambda. For the paper's own lambda and 400 sequences Rao's F is 473, and
      the printed degrees of freedom (3, 291) would belong to 297 sequences.

  - claim: Lambda on removing each feature (table 7)
    config: markov-experiment
    select: {quantity: removal, statistic: lambda on removal, k: [-1, 0, 1]}
    paper: {value: [.0739, .0745, .0945], se: 0.022}
    reference: {value: [.0920, .1065, .0915], se: 0.0012}

  - claim: F to remove each feature (table 7)
    config: markov-experiment
    select: {quantity: removal, statistic: F to remove, k: [-1, 0, 1]}
    paper: {value: [409.5, 413.9, 560.1], se: 88}
    reference: {value: [394, 478, 393], se: 5}

  - claim: The last column of table 7, read as the tolerance 1 - R^2
    config: markov-experiment
    select: {quantity: removal, statistic: tolerance, k: [-1, 0, 1]}
    paper: {value: [.7185, .6193, .6687], se: 0.078}
    reference: {value: [.6715, .6017, .6769], se: 0.004}
    reason: The paper heads this column "confidence interval".

  - claim: The discriminant classifies all 400 sequences correctly
    config: markov-experiment
    select: {quantity: accuracy}
    paper: 1
    reference: {value: 0.9682, se: 0.0009}
    expect: differs
    reason: >-
      With rows drawn uniformly, about 1 experiment in 100 has no mistake. The paper does not say
      how it drew its matrices, and more even rows make its result likelier: see markov-draws.

  - claim: Rows drawn as normalised uniform numbers make the subclasses easier to tell apart
    config: markov-draws
    select: {quantity: wilks, statistic: "Wilks' lambda", draw: normalised}
    reference: {below: {draw: esm}, times: 0.7}

  - claim: Nearly all sequences need from about 380 to 564 states (table 6)
    config: markov-experiment
    select:
      quantity: bands
      lengths: [343-564, 380-564, 417-564]
      subclass: [lower-triangular, upper-triangular, block-right, block-left]
    paper: {value: [[~, ~, ~, .90], [.87, .99, ~, ~], [~, ~, .97, ~]], se: 0.1}
    reference: {value: [[~, ~, ~, .140], [.488, .483, ~, ~], [~, ~, .434, ~]], se: 0.005}
    expect: differs
    reason: >-
      Outside block-left, about half of the sequences have a feature near 1/2 and need more than
      564. In block-left, the paper's own ranges put f_-1 and f_1 below 0.2, which needs at most 371.

  - claim: A sequence typically needs 509 states if triangular, and 473 if block
    config: markov-experiment
    select:
      quantity: needed
      statistic: median
      subclass: [lower-triangular, upper-triangular, block-right]
    paper: {value: [509, 509, 473], se: 22}
    reference: {value: [547.3, 547.4, 568.4], se: 1.1}
    expect: differs
    reason: The triangular figure is within the spread of one experiment; the block figure is not.

  - claim: The discriminant's error on new matrices, with ample training
    config: markov-discriminant
    select: {rule: [lda-working-set, lda-all], length: [5, 8, 15, 30, 60, 200, 602]}
    reference:
      trials: 40000
      value:
        - [.315, .212, .145, .091, .057, .040, .035]
        - [.186, .106, .048, .026, .014, .011, .0095]

  - claim: The likelihood rule's error, with no training
    config: markov-errors
    select: {rule: markov-subclass, length: [5, 8, 15, 30, 60]}
    reference: {value: [.094, .032, .0078, .0016, .00015], trials: 40000}

  - claim: The likelihood rule does at 8 states what the discriminant does at 602
    config: markov-errors
    select: {rule: markov-subclass, length: 8}
    reference: {below: {rule: lda-working-set, length: 602}}

  - claim: The likelihood rule errs less than the discriminant for every n and D
    config: markov-states
    select: {rule: markov-subclass}
    reference: {below: {rule: markov-lda}, times: 0.8}

  - claim: So does a chain learned from the same training data, from 8 states on
    config: markov-states
    select: {rule: markov-chain, length: [8, 16, 32, 64]}
    reference: {below: {rule: markov-lda}, times: 0.8}
