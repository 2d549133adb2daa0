project:
  type: website

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    code-overflow: wrap
    grid:
      body-width: 1000px
    keep-md: true
    html-math-method: mathml
  commonmark: default

website:
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1

metadata-files: [nbdev.yml, sidebar.yml]
