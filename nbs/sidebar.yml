format:
  html:
    html-math-method: mathml  # the browser draws it, so equations need no network
    code-overflow: wrap
    grid:
      body-width: 1100px  # for lines of 120 characters

website:
  title: Neural Operator Processes
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - text: Results
        href: tables/index.md
      - section: Manual
        contents:
          - manual/method.ipynb
          - manual/build_on_it.ipynb
          - manual/own_loop.ipynb
          - manual/own_data.ipynb
          - manual/simulation.ipynb
          - manual/survey.ipynb
          - manual/stations.ipynb
          - manual/gaps.ipynb
          - manual/forecast.ipynb
          - manual/time.ipynb
          - manual/variables.ipynb
          - manual/bounds.ipynb
          - manual/emergency.ipynb
          - manual/inverse.ipynb
          - manual/chaos.ipynb
          - manual/rollout.ipynb
          - manual/knop.ipynb
          - manual/other_tools.ipynb
          - manual/shell.ipynb
          - manual/file_formats.ipynb
          - manual/notation.ipynb
          - manual/deviations.ipynb
          - manual/reproducing.ipynb
          - manual/speed.ipynb
          - manual/limits.ipynb
          - manual/contributing.ipynb
      - section: API reference
        contents:
          - api.ipynb
          - cli.ipynb
          - examples.ipynb
          - progress.ipynb
          - section: nop.space
            contents: space/*
          - section: nop.neural
            contents: neural/**
          - section: nop.pdes
            contents: pdes/*
          - section: nop.paper.runs
            contents: paper/runs/*
          - section: nop.paper.jobs
            contents: paper/jobs/*
          - section: nop.paper.report
            contents: paper/report/*
          - section: nop.paper.cost
            contents: paper/cost/*
          - paper/pretrained.ipynb
          - paper/compare.ipynb
          - section: nop.gp
            contents: gp/**
          - section: nop.knop
            contents: knop/**
          - section: nop.data
            contents: data/**
          - section: nop.interface
            contents: interface/*
          - section: nop.use
            contents: use/**
          - section: nop.benchmarks
            contents: benchmarks/**
      - section: Experiments
        contents: experiments/*
      - section: Studies
        contents: paper/studies/*
      - section: Checks
        contents: checks/*.ipynb
