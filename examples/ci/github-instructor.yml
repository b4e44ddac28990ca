# Grades everyone. Save as .github/workflows/grade.yml in a PRIVATE repository that no student can read.
# It holds release/ (add the keys with `git add --force release/private`) and submissions/.
# Set the repository variable STEPMARK_URL to Stepmark's git URL and version: https://…/stepmark.git@COMMIT
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - name: Stop unless the repository is private
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          if [ "$VISIBILITY" != private ]; then
            echo "This repository holds keys and marks, and must be private."
            exit 1
          fi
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
      - name: Grade
        run: stepmark grade release submissions --out results --github --junit results/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('results/grades.csv') != '' }}
        with:
          name: results
          path: results
          retention-days: 14
