import { foldersAbove, inFile, pathFrom, type Place, type Project, type Source } from '../core';
import { meshesOf } from '../mesh';
import { span } from '../syntax';
import { certificatePathsOf } from './mesh-places';
import { distinct } from './navigation';
import { feedsMesh } from '../workspace';

export interface FileLink extends Place {
  readonly target: string;
}

/** A path with a slash, a file name with a known ending, or the bare name that ansible.cfg gives as its inventory. */
const RELATIVE_PATH =
  /(?<![\w./}~-])(?:[\w.-]+\/[\w./-]*\w|[\w.-]+\.(?:ya?ml|json|ini|conf|cfg|j2|crt|pem))(?![\w/{-])|(?<=^inventory\s*=\s*)\w+\s*$/gm;

/** Ansible looks for a relative path in a folder itself, and in these folders below it. */
const SEARCHED_BELOW = ['', '/files', '/templates', '/vars'];

/** The paths in a file that are files of the project. */
export function fileLinks(project: Project, path: string): FileLink[] {
  const source = project.file(path);
  if (!source || project.documents(path).length === 0) return [];
  const relative = relativePathLinks(project, source);
  const linked = new Set(relative.map(({ target }) => target));
  const certificates = certificateLinks(project, path).filter(({ target }) => !linked.has(target));
  return distinct([...relative, ...certificates]);
}

function relativePathLinks(project: Project, source: Source): FileLink[] {
  const indexed = new Set(project.paths());
  const folders = foldersAbove(source.path, project.root).flatMap((folder) =>
    SEARCHED_BELOW.map((below) => folder + below),
  );
  const links: FileLink[] = [];
  for (const match of source.text.matchAll(RELATIVE_PATH)) {
    const written = match[0].trimEnd();
    const candidates = folders.map((folder) => pathFrom(folder, written));
    const target = candidates.find((each) => indexed.has(each) && each !== source.path);
    if (target) links.push({ source, at: span(match.index, match.index + written.length), target });
  }
  return links;
}

/** A certificate's path is on another machine, so its copy in the project is found by its name. */
function certificateLinks(project: Project, path: string): FileLink[] {
  if (!feedsMesh(project, path)) return [];
  const links: FileLink[] = [];
  for (const facts of project.all('nodes')) {
    for (const certificatePath of certificatePathsOf(facts)) {
      if (certificatePath.source.path !== path) continue;
      const file = project.ask(meshesOf)[0]?.locate(facts, certificatePath);
      if (file) links.push({ ...inFile(certificatePath), target: file.source.path });
    }
  }
  return links;
}
