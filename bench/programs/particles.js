// Classes with private fields, accessors and short-lived vectors.

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus({ x, y }) {
    return new Vector(this.x + x, this.y + y);
  }
  times(factor) {
    return new Vector(this.x * factor, this.y * factor);
  }
  get length() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}

class Particle {
  #bounces = 0;
  constructor(position, velocity) {
    this.position = position;
    this.velocity = velocity;
  }
  get bounces() {
    return this.#bounces;
  }
  force() {
    return new Vector(0, -9.8);
  }
  step(time) {
    this.velocity = this.velocity.plus(this.force().times(time));
    this.position = this.position.plus(this.velocity.times(time));
    if (this.position.y < 0 && this.velocity.y < 0) {
      this.velocity = new Vector(this.velocity.x, -0.9 * this.velocity.y);
      this.#bounces++;
    }
  }
}

class Feather extends Particle {
  force() {
    return super.force().plus(this.velocity.times(-0.1 * this.velocity.length));
  }
}

const particles = Array.from({ length: 500 }, (_, index) => {
  const Kind = index % 3 === 0 ? Feather : Particle;
  return new Kind(new Vector(index + 0.5, 10.5 + (index % 17)), new Vector((index % 5) - 2.5, 0.5));
});
for (let frame = 0; frame < 2000; frame++) {
  for (const particle of particles) particle.step(0.01);
}
print(`${particles.reduce((sum, particle) => sum + particle.bounces, 0)} bounces`);
print(particles[99].position.length.toFixed(6));
