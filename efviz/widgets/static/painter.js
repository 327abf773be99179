// Paints a frame from recorder.py. Its y axis points up, as matplotlib's does.

const [MOVE, LINE, QUADRATIC, CUBIC, CLOSE] = [1, 2, 3, 4, 79];
const glyphPaths = new Map();
const hatchTiles = new Map();

function paintFrame(pen, frame, glyphs) {
  // A copy, because typed arrays need an aligned start.
  const { buffer, byteOffset, byteLength } = frame.buffer;
  const bytes = buffer.slice(byteOffset, byteOffset + byteLength);
  for (const [base, operations] of JSON.parse(frame.operations)) {
    const source = {
      floats: ([start, count]) => new Float32Array(bytes, base + start, count),
      bytes: ([start, count]) => new Uint8ClampedArray(bytes, base + start, count),
      glyphs,
    };
    for (const operation of operations) paintOperation(pen, operation, source);
  }
}

function paintOperation(pen, operation, source) {
  const painters = { paths: paintPaths, labels: paintLabels, image: paintImage };
  pen.save();
  pen.setTransform(1, 0, 0, -1, 0, pen.canvas.height);
  if (operation.clip) {
    pen.beginPath();
    pen.rect(...operation.clip);
    pen.clip();
  }
  painters[operation.kind](pen, operation, source);
  pen.restore();
}

function paintPaths(pen, operation, source) {
  const points = source.floats(operation.points);
  const codes = source.bytes(operation.codes);
  const fills = cssColors(source.bytes(operation.fills));
  const strokes = cssColors(source.bytes(operation.strokes));
  const widths = source.floats(operation.widths);
  const hatch = operation.hatch && hatchPattern(pen, operation.hatch, source.glyphs);
  pen.setLineDash(operation.dashes);
  pen.lineDashOffset = operation.dashOffset;
  pen.lineCap = operation.cap;
  pen.lineJoin = operation.join;

  let lastFill, lastStroke;
  const ink = (path, i) => {
    const fill = fills[i % fills.length];
    const stroke = strokes[i % strokes.length];
    const width = widths[i % widths.length];
    if (fill) {
      if (fill !== lastFill) pen.fillStyle = lastFill = fill;
      pen.fill(path);
    }
    if (hatch) {
      pen.fillStyle = lastFill = hatch;
      pen.fill(path);
    }
    if (stroke && width) {
      if (stroke !== lastStroke) pen.strokeStyle = lastStroke = stroke;
      pen.lineWidth = width;
      pen.stroke(path);
    }
  };

  if (operation.at) {
    const stamp = tracePath(points, codes, 0, codes.length);
    const at = source.floats(operation.at);
    for (let i = 0; i < at.length / 2; i++) {
      if (Number.isNaN(at[2 * i] + at[2 * i + 1])) continue;
      pen.setTransform(1, 0, 0, -1, at[2 * i], pen.canvas.height - at[2 * i + 1]);
      ink(stamp, i);
    }
  } else {
    let start = 0;
    operation.lengths.forEach((length, i) => {
      ink(tracePath(points, codes, start, (start += length)), i);
    });
  }
}

function tracePath(points, codes, start, end) {
  const path = new Path2D();
  let lifted = false;
  for (let i = start; i < end; i++) {
    const [code, x, y] = [codes[i], points[2 * i], points[2 * i + 1]];
    if (code === CLOSE) path.closePath();
    else if (Number.isNaN(x + y)) lifted = true;
    else if (code === MOVE || lifted) {
      path.moveTo(x, y);
      lifted = false;
    } else if (code === LINE) path.lineTo(x, y);
    else if (code === QUADRATIC) path.quadraticCurveTo(...points.subarray(2 * i, 2 * ++i + 2));
    else if (code === CUBIC) path.bezierCurveTo(...points.subarray(2 * i, 2 * (i += 2) + 2));
  }
  return path;
}

function paintLabels(pen, { at, texts, colors, size, align, prefix }, source) {
  const anchors = source.floats(at);
  texts.forEach((text, i) => {
    const keys = Array.from(text, (character) => prefix + character);
    const width = keys.reduce((sum, key) => sum + source.glyphs[key][1], 0) * size;
    let x = anchors[2 * i] - align * width;
    const y = Math.round(pen.canvas.height - anchors[2 * i + 1]);
    if (!Number.isFinite(x + y)) return;
    if (i < colors.length || colors.length > 1) pen.fillStyle = colors[i % colors.length];
    for (const key of keys) {
      pen.setTransform(size, 0, 0, -size, x, y);
      pen.fill(glyphPath(key, source.glyphs));
      x += source.glyphs[key][1] * size;
    }
  });
}

function paintImage(pen, { size, matrix, pixels }, source) {
  const bitmap = new OffscreenCanvas(...size);
  bitmap.getContext("2d").putImageData(new ImageData(source.bytes(pixels), ...size), 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.transform(...matrix);
  pen.drawImage(bitmap, 0, 0, 1, 1);
}

function glyphPath(key, glyphs) {
  if (!glyphPaths.has(key)) glyphPaths.set(key, new Path2D(glyphs[key][0]));
  return glyphPaths.get(key);
}

function hatchPattern(pen, hatch, glyphs) {
  const key = JSON.stringify(hatch);
  if (!hatchTiles.has(key)) {
    const tile = new OffscreenCanvas(hatch.size, hatch.size).getContext("2d");
    tile.scale(hatch.size, hatch.size);
    tile.fillStyle = tile.strokeStyle = hatch.color;
    tile.lineWidth = hatch.width / hatch.size;
    tile.lineCap = "square";
    tile.fill(glyphPath(hatch.glyph, glyphs));
    tile.stroke(glyphPath(hatch.glyph, glyphs));
    hatchTiles.set(key, pen.createPattern(tile.canvas, "repeat"));
  }
  const pattern = hatchTiles.get(key);
  // matplotlib tiles from the top of the picture.
  pattern.setTransform(new DOMMatrix().translate(0, pen.canvas.height));
  return pattern;
}

function cssColors(rgba) {
  const colors = [];
  for (let i = 0; i < rgba.length; i += 4) {
    const alpha = rgba[i + 3] / 255;
    colors.push(alpha ? `rgba(${rgba[i]},${rgba[i + 1]},${rgba[i + 2]},${alpha})` : null);
  }
  return colors;
}
