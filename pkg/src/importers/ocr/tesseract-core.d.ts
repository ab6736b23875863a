declare module "tesseract.js-core/tesseract-core-simd-lstm.js" {
  export interface Api {
    Init(dataPath: null, language: string, engineMode: number): number;
    SetVariable(name: string, value: string): boolean;
    /** Reads the file `/input`. Returns 1 if it cannot. */
    SetImageFile(exifOrientation: number, radians: number): number;
    FindLines(): number;
    GetGradient(): number;
    Recognize(monitor: null): number;
    GetJSONText(): string;
  }

  export interface Core {
    FS: { writeFile(path: string, bytes: Uint8Array): void };
    TessBaseAPI: new () => Api;
  }

  export default function start(options: object): Promise<Core>;
}
