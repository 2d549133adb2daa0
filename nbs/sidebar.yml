website:
  sidebar:
    contents:
      - index.ipynb
      - { section: Tutorials, contents: tutorials/*.ipynb }
      - { section: Spaces, contents: spaces/*.ipynb }
      - { section: Regression, contents: regression/*.ipynb }
      - { section: Extrema, contents: extrema/*.ipynb }
      - { section: Inference, contents: inference/*.ipynb }
      - { section: Warping, contents: warping/**/*.ipynb }
      - { section: Theory, contents: theory/*.ipynb }
      - performance.ipynb
      - { section: Data, contents: data/*.ipynb }
      - { section: Plots, contents: plots/*.ipynb }
      - { section: Smoothing, contents: smoothing/*.ipynb }
      - { section: Shared parts, contents: core/*.ipynb }
      - demo.ipynb
      - reference.ipynb
