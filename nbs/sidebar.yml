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
          - guides/contributing.ipynb
          - internals/index.ipynb
