# Checks that the answers can be read, and not whether they are right. It needs no key and no secret.
# Save as .github/workflows/proofread.yml in a repository that holds the student's sheet.html and answers.txt.
# Set the repository variable STEPMARK_URL to Stepmark's git URL and version: https://…/stepmark.git@COMMIT
name: Proofread
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  proofread:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Stepmark
        env:
          STEPMARK_URL: ${{ vars.STEPMARK_URL }}
        run: pip install "git+${STEPMARK_URL:?set this repository variable}"
      - name: Proofread
        run: stepmark proofread answers.txt --github
