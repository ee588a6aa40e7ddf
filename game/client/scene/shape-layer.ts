/** Draws a list of shapes in one WebGL draw call, by instanced rendering of a quad. */
import Phaser from "phaser";
import { RING, SHAPE, ShapeBatch } from "./shapes.ts";

const VERTEX_SHADER = `
  attribute vec2 corner;
  attribute vec4 ends;
  attribute vec4 look;
  uniform vec4 view;
  uniform float zoom;
  varying vec4 color;
  varying vec4 ring;
  void main() {
    vec2 along = ends.zw - ends.xy;
    vec2 place;
    if (ends.z > ${(RING / 2).toExponential()}) {
      vec2 offset = vec2(corner.x * 2.0 - 1.0, corner.y) * (look.y + 1.0 / zoom);
      place = ends.xy + offset;
      ring = vec4(offset, look.x > 0.0 ? look.x : -1.0 / zoom, look.y) * zoom;
    } else {
      vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-4);
      place = ends.xy + along * corner.x + across * corner.y * mix(look.x, look.y, corner.x);
      ring = vec4(0.0, 0.0, -1.0, 1.0);
    }
    vec3 shifted = floor(look.z / vec3(65536.0, 256.0, 1.0));
    color = vec4((shifted - 256.0 * vec3(0.0, shifted.xy)) / 255.0, 1.0) * look.w;
    gl_Position = vec4(place * view.xy + view.zw, 0.0, 1.0);
  }`;

/** `ring` is in pixels: xy is the fragment's offset from the centre, z is the inner radius and w the outer radius. */
const FRAGMENT_SHADER = `
  precision highp float;
  varying vec4 color;
  varying vec4 ring;
  void main() {
    float far = length(ring.xy);
    gl_FragColor = color * clamp(min(far - ring.z, ring.w - far) + 0.5, 0.0, 1.0);
  }`;

const ATTRIBUTES = ["corner", "ends", "look"];
const CORNERS = Float32Array.of(0, -1, 0, 1, 1, -1, 1, 1);
const FLOAT_BYTES = 4;

/** Phaser adds WebGL 2's names for instancing and vertex arrays to its WebGL 1 context. */
type Gl = WebGL2RenderingContext;

interface Pipeline {
  readonly program: WebGLProgram;
  readonly arrays: WebGLVertexArrayObject;
  readonly instances: WebGLBuffer;
  readonly view: WebGLUniformLocation | null;
  readonly zoom: WebGLUniformLocation | null;
}

function createPipeline(gl: Gl): Pipeline {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  for (const [index, name] of ATTRIBUTES.entries()) gl.bindAttribLocation(program, index, name);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost())
    throw new Error(`The shapes' shader did not link: ${gl.getProgramInfoLog(program)}`);

  const arrays = gl.createVertexArray();
  gl.bindVertexArray(arrays);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, CORNERS, gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  const instances = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, instances);
  gl.vertexAttribPointer(1, 4, gl.FLOAT, false, SHAPE.length * FLOAT_BYTES, SHAPE.x * FLOAT_BYTES);
  gl.vertexAttribPointer(2, 4, gl.FLOAT, false, SHAPE.length * FLOAT_BYTES, SHAPE.size * FLOAT_BYTES);
  for (const index of ATTRIBUTES.keys()) {
    gl.enableVertexAttribArray(index);
    gl.vertexAttribDivisor(index, Math.min(index, 1));
  }
  const [view = null, zoom = null] = ["view", "zoom"].map((name) => gl.getUniformLocation(program, name));
  return { program, arrays, instances, view, zoom };
}

export class ShapeLayer {
  readonly shapes = new ShapeBatch();
  private readonly fallback: Phaser.GameObjects.Graphics | undefined;
  private pipeline: Pipeline | undefined;

  /** The layer is drawn on top of everything that has been added to the scene so far. */
  constructor(scene: Phaser.Scene) {
    const { renderer } = scene.game;
    if (!(renderer instanceof Phaser.Renderer.WebGL.WebGLRenderer)) {
      this.fallback = scene.add.graphics();
      return;
    }
    renderer.on(Phaser.Renderer.Events.RESTORE_WEBGL, () => {
      this.pipeline = undefined;
    });
    scene.add.extern().render = (_renderer, _context, matrix): void => this.render(renderer.gl as Gl, matrix);
  }

  /** Call this after adding all of a frame's shapes. It draws them if the browser has no WebGL. */
  finish(): void {
    if (this.fallback) this.shapes.drawWith(this.fallback.clear());
  }

  private render(gl: Gl, { a, d, tx, ty }: Phaser.GameObjects.Components.TransformMatrix): void {
    const { numbers, count } = this.shapes;
    if (count === 0) return;
    this.pipeline ??= createPipeline(gl);
    const { program, arrays, instances, view, zoom } = this.pipeline;
    const { width, height } = gl.canvas;
    gl.useProgram(program);
    gl.bindVertexArray(arrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, instances);
    gl.bufferData(gl.ARRAY_BUFFER, numbers.subarray(0, count * SHAPE.length), gl.STREAM_DRAW);
    gl.uniform4f(view, (2 * a) / width, (-2 * d) / height, (2 * tx) / width - 1, 1 - (2 * ty) / height);
    gl.uniform1f(zoom, a);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    gl.bindVertexArray(null);
  }
}
