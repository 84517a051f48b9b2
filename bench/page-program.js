// Fifty lines of the kind that people paste in: a class, callbacks, hot loops and a few deopts.

class Account {
  constructor(owner, balance) {
    this.owner = owner;
    this.balance = balance;
  }
  deposit(amount) {
    this.balance += amount;
    return this.balance;
  }
}

function total(accounts) {
  return accounts.reduce((sum, account) => sum + account.balance, 0);
}

function checksum(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) {
    hash = (hash * 31 + text.charCodeAt(i)) >>> 0;
  }
  return hash;
}

function payInterest(accounts, percent) {
  for (const account of accounts) {
    account.deposit((account.balance * percent) / 100);
  }
}

const accounts = [];
for (let i = 0; i < 20; i++) {
  accounts.push(new Account(`owner ${i}`, 100 * i));
}

let seen = 0;
for (let day = 0; day < 500; day++) {
  const account = accounts[day % accounts.length];
  account.deposit(100);
  seen ^= checksum(account.owner);
  if (total(accounts) < 0) throw new Error("overdrawn");
}

payInterest(accounts, 2.5);
accounts.push({ balance: 7, owner: "a stranger" });

console.log(seen);
console.log(total(accounts));
console.log(accounts.filter(({ balance }) => balance > 4000).length);
