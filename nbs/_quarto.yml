project:
  type: website

filters: [filters/offline.lua, filters/readme.lua]

format:
  html:
    theme:
      light: [cosmo, theme.scss]
      dark: [darkly, theme.scss]
    respect-user-color-scheme: true
    grid: {sidebar-width: 250px, body-width: 1000px, margin-width: 200px}
    toc: true
    toc-depth: 2
    html-math-method: {method: katex, url: "/site_libs/quarto-contrib/katex-0.16/"}
    include-in-header: {text: '<link rel="icon" href="data:,">'}

website:
  page-navigation: true
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 2

metadata-files: [nbdev.yml, sidebar.yml]
