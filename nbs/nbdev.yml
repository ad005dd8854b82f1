project:
  output-dir: _docs

website:
  title: "charlm"
  site-url: "/"
  description: "Character language models and log-linear classifiers, as a book and a library"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
