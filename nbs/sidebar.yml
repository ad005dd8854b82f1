website:
  sidebar:
    contents:
      - index.ipynb
      - section: The book
        contents: chapters/*
      - section: Guides
        contents:
          - guides/names.ipynb
          - guides/flagging_gibberish.ipynb
          - guides/spam_filter.ipynb
          - guides/regression_table.ipynb
          - guides/kenlm.ipynb
          - guides/from_nltk.ipynb
          - guides/large_corpora.ipynb
      - section: Reference
        contents:
          - guides/reference.ipynb
          - guides/command_line.ipynb
          - guides/your_files.ipynb
          - internals/datasets.ipynb
          - guides/model_files.ipynb
          - guides/benchmarks.ipynb
      - section: Contributing
        contents:
          - guides/contributing.ipynb
          # The packages, in the order in which they may import each other.
          - section: Internals
            href: internals/index.ipynb
            contents:
              - auto: internals/core
              - auto: internals/text
              - auto: internals/ngram
              - auto: internals/optimize
              - auto: internals/generate
              - auto: internals/lm
              - auto: internals/classify
              - auto: internals/io
              - internals/provider.ipynb
              - internals/plots.ipynb
              - internals/sliders.ipynb
              - internals/diagrams.ipynb
              - auto: internals/cli
