// The files that are no text: binary designs and certificates.

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The project of a work that is `binary`, with its design as bytes. */
export function withBytes(project: { spec: string; files: Record<string, string> }): object {
  const bytes = Uint8Array.from(atob(project.files[project.spec] ?? ""), (letter) => letter.charCodeAt(0));
  return { ...project, files: { ...project.files, [project.spec]: bytes } };
}

/** A file that only has the name of one counts too, so that the user learns what is wrong with it. */
export async function isCertificate(file: File): Promise<boolean> {
  const start = await file
    .slice(0, 8)
    .text()
    .catch(() => "");
  return start === "RAVELCRT" || /\.cert$/i.test(file.name);
}
