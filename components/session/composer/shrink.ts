// Makes a photo small enough to send over a mobile link, and for Claude to take in at once.

/** A smaller file is sent as it is, so a screenshot keeps every pixel. */
const SMALL_BYTES = 2 ** 20;
/** Claude scales anything larger down to this. */
const LONGEST_SIDE_PX = 2000;
const JPEG_QUALITY = 0.9;

/** What the browser cannot decode is returned as it is, for the daemon to judge. */
export async function shrink(file: Blob): Promise<Blob> {
  const image = file.size > SMALL_BYTES && await createImageBitmap(file).catch(() => undefined);
  if (!image) return file;
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d");
  if (!context) return file;
  // JPEG has no transparency, and would put black behind dark text.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
  return await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}
