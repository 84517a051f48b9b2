// Each account's password is deleted once it has been checked, which makes the account a dictionary.
const TURNS = 400;
class Account {
  constructor(number) {
    this.password = `secret ${number}`;
    this.balance = number * 3;
    this.visits = 0;
  }
  signIn() {
    delete this.password; // cause: dictionary-object // fix: this.password = undefined;
    return this;
  }
  visit() {
    this.visits++; // cause: dictionary-object
    return this.balance; // cause: dictionary-object
  }
}
const accounts = Array.from({ length: 600 }, (_, number) => new Account(number).signIn());
function visitAll() {
  let held = 0;
  accounts.forEach((account) => {
    held += account.visit(); // cause: dictionary-object
  });
  return held;
}
let last;
for (let t = 0; t < TURNS; t++) last = visitAll();
console.log(last, accounts[7].visits);
