import { readdirSync } from 'node:fs';
import { readFiles } from './folders';

/** The workspaces under test/cases that hold this answer file. */
export function casesWith(answerFile: string) {
  return readdirSync('test/cases', { withFileTypes: true })
    .filter((area) => area.isDirectory())
    .flatMap((area) => readdirSync(`test/cases/${area.name}`).map((name) => `${area.name}/${name}`))
    .flatMap((name) => {
      const files = readFiles(`test/cases/${name}`);
      const answer = files.get(answerFile);
      files.delete(answerFile);
      return answer === undefined ? [] : [{ name, files, answer: JSON.parse(answer) }];
    });
}
