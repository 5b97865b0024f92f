website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - text: Results
        href: tables/index.md
      - section: Manual
        contents: manual/*
      - section: API reference
        contents:
          - api.ipynb
          - cli.ipynb
          - section: nop.data
            contents: data/*
          - section: nop.nn
            contents: nn/**
          - section: nop.learn
            contents: learn/*
          - section: nop.use
            contents: use/*
          - section: nop.paper
            contents: paper/*.ipynb
          - section: nop.paper.real
            contents: paper/real/*
      - section: Experiments
        contents: experiments/*
      - section: Studies
        contents: paper/studies/*
      - section: Checks
        contents: checks/*.ipynb
