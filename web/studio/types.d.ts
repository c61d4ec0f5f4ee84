// What passes between the studio's page and its worker. native/bridge.c makes most of it.

declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.zip" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** Bytes of a text in UTF-8. */
interface Span {
  offset: number;
  length: number;
}

interface Diagnostic extends Span {
  /** A lumat_severity. */
  severity: number;
  code: string;
  message: string;
  file?: string;
  suggestion?: string;
}

interface Outcome {
  failure?: string;
  diagnostics?: Diagnostic[];
}

interface Step extends Span {
  action: string;
  companions: string;
  file?: string;
  depth: number;
  width: number;
  height: number;
  picture?: Pixels;
}

interface Baked extends Outcome {
  albedo?: Pixels;
  normal?: Pixels;
  specular?: Pixels;
  frames: number;
  frameMs: number;
  depth: number;
  sheer: number;
  sprite: number;
  steps?: Step[];
}

interface Reason {
  key: string;
  value: string;
  where?: string;
  fact?: string;
  /** Of the artist's rules, or 0. */
  line: number;
}

interface Texture extends Outcome {
  albedo?: Pixels;
  files?: { plane: number; path: string }[];
  reasons?: Reason[];
}

/** All that an artist has changed, and that undo takes back. */
interface Edits {
  rules: string;
  /** The paths of painted companions that are to be derived instead. */
  aside: string[];
}

interface Dropped {
  path: string;
  file: Blob;
}

interface Gathered {
  found: Dropped[];
  /** The paths of what the browser would not open. */
  unread: string[];
}

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle>;
}

/** An artist's files, end to end, as they are stored between visits. */
interface Snapshot {
  title: string;
  sizes: [string, number][];
  bytes: Blob;
}

interface Contents {
  title: string;
  isSample: boolean;
  textures: string[];
}

interface Intake {
  /** The names of the images that were taken. */
  images: string[];
  replaced: number;
  /** A sentence for each file that was left out, or is carried but not shown. */
  remarks: string[];
  /** The text of any files of rules. */
  rules: string;
}

/** With no `total`, its end is not known. */
type Progress = (doing: string, done?: number, total?: number) => void;
