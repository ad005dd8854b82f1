project:
  type: website

filters: [filters/offline.lua, filters/readme.lua]

format:
  html:
    # Most named themes import a web font. Even with that switched off, Quarto then
    # compiles the theme again for every page, which doubles the time of a build.
    theme:
      light: [default, theme.scss]
      dark: [default, theme.scss, dark.scss]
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
