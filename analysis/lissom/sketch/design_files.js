// The files of an export: a design of `kind: drone`, its body, and a pipeline that trains and flies
// it.
"use strict";

const DesignFiles = (() => {
  // YAML 1.1 takes 1e-7 for text, and 1.0e-7 for a number.
  const number = (value) => String(value).replace(/^(-?\d+)e/, "$1.0e");
  const short = (value) => number(Number(value.toPrecision(5)));
  const pair = (at) => `[${at.map(number).join(", ")}]`;
  const places = (points) => points.map((at) => `  - {at: ${pair(at)}}`);
  const matter = ({ modulus, density }) =>
    `youngs_modulus: ${number(modulus)}, density: ${number(density)}`;

  const outlineTable = (polygons) =>
    [
      "x,y",
      ...polygons.flatMap((polygon) => [...polygon, polygon[0]].map((at) => at.join(","))),
      "",
    ].join("\n");

  function bodyLines(sketch, body) {
    const base = `material: {${matter(sketch.materials[0])}}`;
    if (!body.isMeshed)
      return [`body: {file: outline.csv, element_size: ${number(sketch.elementSize)}}`, base];
    // Lissom refuses a material that no element has.
    const painted = sketch.materials.flatMap((material, tag) =>
      tag > 0 && sketch.paint.includes(tag) ? [`  - {tag: ${tag}, ${matter(material)}}`] : [],
    );
    return ["body: {file: body.mesh}", base, ...(painted.length ? ["materials:", ...painted] : [])];
  }

  /** Training data lie about the balance, and swing as far as the rotors can on average. */
  function excitationLines(sketch, { balance }) {
    if (!balance) return [];
    const means = balance.thrusts.map((thrust) =>
      Math.min(Math.max(+thrust.toPrecision(5), 0), sketch.maxThrust),
    );
    const room = means.map((mean) => Math.min(mean, sketch.maxThrust - mean));
    const amplitude = Math.max(Plane.sum(room), 0.2 * Plane.sum(means)) / means.length;
    return [`excitation: {mean: ${pair(means)}, amplitude: ${short(amplitude)}}`];
  }

  const stepOf = (sketch, body) => Softness.stepFor(sketch, body) ?? Softness.STEPS.at(-1);

  const design = (sketch, body, review) =>
    [
      "# From Lissom's sketch page, which opens sketch.json. Run alone, it gives one episode of random thrust.",
      "kind: drone",
      "precision: single",
      "# A stiff body needs a short control step, or its vibrations are learned wrongly.",
      `time: {dt: ${stepOf(sketch, body)}, duration: 1.2}`,
      ...bodyLines(sketch, body),
      `mass: ${number(sketch.mass)}`,
      `max_thrust: ${number(sketch.maxThrust)}`,
      `patch_radius: ${number(sketch.patchRadius)}`,
      "rotors:",
      ...places(sketch.rotors),
      `central_sensor: {at: ${pair(sketch.central[0])}}`,
      "sensors:",
      ...places(sketch.sensors),
      ...excitationLines(sketch, review.hover),
      "# The default weight is for 1 kg.",
      `controller: {weights: {thrust: ${short(1 / sketch.mass ** 2)}}}`,
      "",
    ].join("\n");

  // As configs/drones/networks.yaml, which a user of this page need not have.
  const NETWORKS = `# The networks d, g and h, which learn the drone's accelerations.
kind: regression
precision: single
trained_for: [constants/design/fingerprint]
networks:
  d:
    inputs: [series/shape, series/shape_rate, series/action]
    targets: [series/shape_rate]
    predict: rate
    activation: silu
  g:
    inputs: [series/shape, series/shape_rate, series/attitude, series/attitude_rate, series/action]
    targets: [series/attitude_rate]
    predict: rate
    activation: silu
  h:
    inputs:
      [series/shape, series/shape_rate, series/attitude, series/attitude_rate,
       series/local_velocity, series/action]
    targets: [series/local_velocity]
    predict: rate
    activation: silu
loss: l1
training: {updates: 3000, batch: 128, rate: 2e-3}
`;

  const pipeline = ({
    target,
  }) => `# From the design to a flight. budget=smoke makes fewer data and trains less.
kind: pipeline
stages:
  - name: data
    config: design.yaml
    set: {sweep.samples: 400, output.fields: []}
    budgets: {smoke: {sweep.samples: 100}}
  - name: model
    config: networks.yaml
    set: {data: "\${data}/dataset.h5", training.updates: 5000}
    budgets: {smoke: {training.updates: 1500}}
  - name: flight
    config: design.yaml
    set:
      controller: {type: trim, model: "\${model}/trajectory.vtkhdf", reach: 2}
      goals: [{position: ${pair(target)}}]
      time.duration: 20
      output.interval: 0.05
table:
  - {stage: flight, row: target, column: trim, metric: survival_time}
  - {stage: flight, row: target, column: trim, metric: final_error}
`;

  /** By name, for a sketch whose review has no error. */
  const of = (sketch, body, review) => ({
    "design.yaml": design(sketch, body, review),
    ...(body.isMeshed
      ? { "body.mesh": MeshFile.write(sketch.mesh, sketch.paint) }
      : { "outline.csv": outlineTable(body.polygons) }),
    "networks.yaml": NETWORKS,
    "fly.yaml": pipeline(sketch),
    "sketch.json": SketchFile.write(sketch),
  });

  return { of };
})();
