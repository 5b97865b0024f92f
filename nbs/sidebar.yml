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
      - section: Read and rerun the paper
        contents:
          - manual/method.ipynb
          - manual/notation.ipynb
          - text: The paper's claims
            href: tables/claims.md
          - text: The paper's results
            href: tables/index.md
          - manual/deviations.ipynb
          - manual/reproducing.ipynb
      - section: Build on it
        contents:
          - manual/build_on_it.ipynb
          - manual/own_loop.ipynb
          - manual/rollout.ipynb
          - manual/contributing.ipynb
      - section: Map your own data
        contents:
          - manual/own_data.ipynb
          - manual/survey.ipynb
          - manual/stations.ipynb
          - manual/gaps.ipynb
          - manual/simulation.ipynb
          - manual/tracks.ipynb
          - section: Harder cases
            contents:
              - manual/time.ipynb
              - manual/variables.ipynb
              - manual/bounds.ipynb
              - manual/emergency.ipynb
              - manual/inverse.ipynb
              - manual/chaos.ipynb
          - section: To look up
            contents:
              - manual/knop.ipynb
              - manual/shell.ipynb
              - manual/file_formats.ipynb
              - manual/other_tools.ipynb
              - manual/speed.ipynb
              - manual/limits.ipynb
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
