// Pans and zooms the chart.

/** Below this scale the rules on the arrows cannot be read. */
const READABLE = 0.68;

/** It follows the last transition, shows the whole chart, or stays where it was put. */
const camera = { x: 0, y: 0, scale: 1, mode: /** @type {"follow" | "fit" | "free"} */ ("follow"), hasDragged: false };

function placeCanvas() {
  const canvas = part("canvas");
  canvas.style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`;
  canvas.style.setProperty("--scale", String(camera.scale));
  canvas.classList.toggle("far", camera.scale < 0.55);
  canvas.classList.toggle("gliding", camera.mode === "follow");
  for (const mode of ["follow", "fit"]) part(mode).setAttribute("aria-pressed", String(camera.mode === mode));
}

/**
 * Where the chart begins along one axis: in the middle if it fits, and otherwise so that `from` to `to` is in view.
 * @param {number} start
 * @param {number} length
 * @param {number} room
 * @param {number} from
 * @param {number} to
 */
function inView(start, length, room, from, to) {
  if (length <= room) return (room - length) / 2;
  const isSeen = start + from >= 20 && start + to <= room - 20;
  return Math.min(Math.max(isSeen ? start : (room - from - to) / 2, room - length), 0);
}

/**
 * Unless the camera is free.
 * @param {DOMRect | undefined} area
 */
function aimCamera(area) {
  const [{ clientWidth: width, clientHeight: height }, canvas] = [part("viewport"), part("canvas")];
  if (camera.mode === "free" || !canvas.offsetWidth) return;
  const whole = Math.min(width / canvas.offsetWidth, height / canvas.offsetHeight, 1.2);
  const scale = camera.mode === "fit" ? whole : Math.max(whole, READABLE);
  const { left, right, top, bottom } = area ?? new DOMRect();
  camera.x = inView(camera.x, canvas.offsetWidth * scale, width, left * scale, right * scale);
  camera.y = inView(camera.y, canvas.offsetHeight * scale, height, top * scale, bottom * scale);
  camera.scale = scale;
  placeCanvas();
}

/**
 * Keeps the point `x`, `y` of the viewport where it is.
 * @param {number} factor
 */
function zoom(factor, x = part("viewport").clientWidth / 2, y = part("viewport").clientHeight / 2) {
  const scale = Math.min(Math.max(camera.scale * factor, 0.03), 3);
  const change = scale / camera.scale;
  Object.assign(camera, { x: x - (x - camera.x) * change, y: y - (y - camera.y) * change, scale, mode: "free" });
  placeCanvas();
}

/**
 * Puts a part of the chart in the middle, large enough to read if it fits so.
 * @param {DOMRect} area
 */
function lookAt(area) {
  const { clientWidth: width, clientHeight: height } = part("viewport");
  camera.scale = Math.min(Math.max(camera.scale, 0.9), width / (area.width + 40), height / (area.height + 40));
  camera.x = width / 2 - (area.x + area.width / 2) * camera.scale;
  camera.y = height / 2 - (area.y + area.height / 2) * camera.scale;
  camera.mode = "free";
  placeCanvas();
}

function setUpCamera() {
  const viewport = part("viewport");
  viewport.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { left, top } = viewport.getBoundingClientRect();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );
  viewport.onpointerdown = (down) => {
    const start = { ...camera };
    camera.hasDragged = false;
    viewport.onpointermove = (move) => {
      const [x, y] = [move.clientX - down.clientX, move.clientY - down.clientY];
      if (!move.buttons || (!camera.hasDragged && Math.hypot(x, y) < 4)) return;
      viewport.setPointerCapture(move.pointerId);
      Object.assign(camera, { x: start.x + x, y: start.y + y, hasDragged: true, mode: "free" });
      placeCanvas();
    };
  };
  viewport.onpointerup = () => (viewport.onpointermove = null);
  new ResizeObserver(render).observe(viewport);
  for (const mode of /** @type {const} */ (["follow", "fit"])) {
    part(mode).onclick = () => {
      camera.mode = mode;
      render();
    };
  }
  part("zoom-in").onclick = () => zoom(1.3);
  part("zoom-out").onclick = () => zoom(1 / 1.3);
}
